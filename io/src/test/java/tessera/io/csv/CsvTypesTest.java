package tessera.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.Spmd;
import tessera.io.ReadOptions;
import tessera.io.ReadOptions.DateOrder;
import tessera.io.Tables;
import tessera.table.Table;
import tessera.table.inspect.StrayText;

class CsvTypesTest extends CsvFixture {
    private static final int PAST_THE_SAMPLE = 250;

    /** A file whose column v holds the values, which are given with ~ between them. */
    private static String column(String values, int emptyRowsFirst) {
        return "i,v\n" + "0,\n".repeat(emptyRowsFirst)
                + Stream.of(values.split("~", -1))
                        .map(value -> value.contains(",") ? "0,\"" + value + "\"\n" : "0," + value + "\n")
                        .collect(Collectors.joining());
    }

    private String readColumn(String values, int emptyRowsFirst, ReadOptions options) {
        return outcome(
                file(column(values, emptyRowsFirst)),
                options.withColumns(List.of("v")).withKeepOddRows());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1~~NA~N/A~#N/A~NaN~null~.~n/a | number    | 1~?~?~?~?~?~?~?~?
            a~~NA~N/A~#N/A~NaN~null~.     | text      | a~?~?~N/A~#N/A~NaN~null~.
            .5~5.~-0.0~1E3~inf~-Infinity  | number    | 0.5~5~-0.0~1000~Inf~-Inf
            1,234,567~12,000~5            | number    | 1234567~12000~5
            1.234~1.234.567               | number    | 1234~1234567
            1.234~2.500                   | number    | 1.234~2.5
            12,34,567.5~1 000             | number    | 1234567.5~1000
            １２．５~−3~1.25                | number    | 12.5~-3~1.25
            1,234~0,5                     | number    | 1.234~0.5
            1.5~2,5                       | text      | 1.5~2,5
            1.50~2~x                      | text      | 1.50~2~x
            0x1F~1d~1f~1e~1e999~1_000     | text      | 0x1F~1d~1f~1e~1e999~1_000
            TRUE~false~True~NA            | logical   | TRUE~FALSE~TRUE~?
            true~false~null               | text      | true~false~null
            T~F                           | text      | T~F
            yes~no~None                   | text      | yes~no~None
            25-34~35-44                   | text      | 25-34~35-44
            1.2.10~1.3.11                 | text      | 1.2.10~1.3.11
            12-34-5678~13-44-1000         | text      | 12-34-5678~13-44-1000
            1~9007199254740993~~N/A       | integer   | 1~9007199254740993~?~?
            1~9007199254740992            | number    | 1~9007199254740992
            1.5~9007199254740993          | number    | 1.5~9007199254740992
            12345~00501                   | integer   | 12345~00501
            12~007                        | text      | 12~007
            7~08~10                       | number    | 7~8~10
            1~89014103211118510720        | text      | 1~89014103211118510720
            1~100000000000000000000000    | number    | 1~1.0e23
            2024-02-29~1969/12/31~N/A     | date      | 2024-02-29~1969-12-31~?
            01/02/2024~13/02/2024         | date      | 2024-02-01~2024-02-13
            1/2/2024~2/13/2024            | date      | 2024-01-02~2024-02-13
            01.02.2024~03.04.2024         | date      | 2024-02-01~2024-04-03
            3 Feb 2024~March 4, 2024~05MAY2024 | date | 2024-02-03~2024-03-04~2024-05-05
            2024-01-01T00:30:00.25+01:00~2024-01-02 | date-time | 2023-12-31 23:30:00.25~2024-01-02 00:00:00
            1/13/2024 12:05 AM~1/13/2024 1:05:09 PM | date-time | 2024-01-13 00:05:00~2024-01-13 13:05:09
            2024-12-31T23:59:59Z~0001-01-01 00:00:00 | date-time | 2024-12-31 23:59:59~0001-01-01 00:00:00
            2024-01-01 00:00:00.123456789~1969-12-31T23:59:59.999999999Z | date-time | 2024-01-01 00:00:00.123456789~1969-12-31 23:59:59.999999999
            99999:00:00.123456789~-0:00:00.000000001 | time | 99999:00:00.123456789~-00:00:00.000000001
            9:30~36:00:01.5~-0:00:07      | time      | 09:30:00~36:00:01.5~-00:00:07
            60:40~1:10                    | text      | 60:40~1:10
            '=1+1~''@x~'quoted'~'NA       | text      | =1+1~'@x~'quoted'~NA
            """)
    void typesDependOnAllRowsWhereverTheyStand(String values, String type, String expected) {
        for (int empty : new int[] {0, PAST_THE_SAMPLE}) {
            assertEquals(
                    "v:" + type + "\n" + "?\n".repeat(empty) + expected.replace('~', '\n'),
                    readColumn(values, empty, DEFAULTS));
        }
    }

    @Test
    void ambiguousNumbersAreRefusedUntilSettled() {
        assertSays(
                readColumn("7~1,234~5,000", 0, DEFAULTS),
                "'1,234' on line 3",
                "If it means 1234, use withDecimal('.')");
        assertSays(readColumn("7~1,234", PAST_THE_SAMPLE, DEFAULTS), "line 253", "withDecimal");
        assertEquals("v:number\n7\n1234", readColumn("7~1,234", 0, DEFAULTS.withDecimal('.')));
        assertEquals("v:number\n7\n1.234", readColumn("7~1,234", 0, DEFAULTS.withDecimal(',')));
        assertRefused("a;b\n1;1.234\n", "withDecimal");
        assertRefused("a;b\n1;1,234\n", "withDecimal");
        assertRefused("a,b\n\"1,2\",1.234\n", "withDecimal");
    }

    @Test
    void anotherColumnSettlesTheDecimalMark() {
        assertReads("a:number|b:number|c:number\n0.5|1.234|1234", "a;b;c\n0,5;1,234;1.234\n");
        assertReads("a:number|b:number\n0.5|1234", "a,b\n0.5,\"1,234\"\n");
        assertReads("b:number\n1.234", "a;b\n0,5;1,234\n", DEFAULTS.withColumns(List.of("b")));
    }

    @Test
    void aFileHasOneDecimalMarkWhicheverColumnsAreRead() {
        for (int plainRows : new int[] {0, PAST_THE_SAMPLE}) {
            for (String gap : List.of(",", "\t", ";")) {
                String text = "picks,score\n".replace(",", gap) + ("1" + gap + "5\n").repeat(plainRows) + "\"1,2\""
                        + gap + "7.25\n3" + gap + "6.5\n2" + gap + "1.75\n";
                assertReads("picks:text|score:number\n" + "1|5\n".repeat(plainRows) + "1,2|7.25\n3|6.5\n2|1.75", text);
                if (plainRows == 0 || !gap.equals(";")) {
                    assertReads(
                            "picks:text\n" + "1\n".repeat(plainRows) + "1,2\n3\n2",
                            text,
                            DEFAULTS.withColumns(List.of("picks")));
                }
            }
        }
        assertReads("part:text|x:number\n1.1|0.5\n1.1|2.25", "part;x\n1.1;0,5\n1.1;2,25\n");
        assertReads(
                "picks:text|score:number\n" + "1,2|5\n".repeat(PAST_THE_SAMPLE) + "3|6.5",
                "picks,score\n" + "\"1,2\",5\n".repeat(PAST_THE_SAMPLE) + "3,6.5\n");
    }

    @Test
    void oneFilesDecimalMarkIsNotForcedOnAnotherWithAnotherSeparator() {
        for (List<String> files : List.of(
                List.of("k;x\na;1,5\n", "k,x\nb,1.500\n"),
                List.of("k,x\na,1.5\n", "k;x\nb;1,500\n"),
                List.of("k;x\na;1,500\n", "k,x\nb,1.5\n"))) {
            assertSays(readFiles(files), ".csv seems to have decimal");
        }
        assertEquals("k:text|x:number\na|7\nb|1.5", readFiles(List.of("k;x\na;7\n", "k,x\nb,1.5\n")));
        assertEquals("k:text|x:number\na|1.5\nb|1500", readFiles(List.of("k;x\na;1,5\n", "k;x\nb;1.500\n")));
    }

    private String readFiles(List<String> texts) {
        for (int i = 0; i < texts.size(); i++) {
            file("parts/" + i + ".csv", texts.get(i).getBytes(UTF_8));
        }
        return outcome(folder.resolve("parts"), DEFAULTS);
    }

    @Test
    void aLatePointInAColumnThatIsNotReadShowsTheMarkToo() {
        assertReads(
                "picks:text\n" + "1,2\n".repeat(PAST_THE_SAMPLE) + "3",
                "picks,score\n" + "\"1,2\",5\n".repeat(PAST_THE_SAMPLE) + "3,6.5\n",
                DEFAULTS.withColumns(List.of("picks")));
    }

    @Test
    void aQuotedNaIsTextUnlessItStandsAmongNumbers() {
        for (int empty : new int[] {0, PAST_THE_SAMPLE}) {
            String gap = "?\n".repeat(empty);
            assertEquals("v:text\n" + gap + "EU\nNA\n?", readColumn("EU~\"NA\"~NA", empty, DEFAULTS));
            assertEquals("v:number\n" + gap + "1\n?", readColumn("1~\"NA\"", empty, DEFAULTS));
            assertEquals("v:date\n" + gap + "2024-01-31\n?", readColumn("2024-01-31~\"NA\"", empty, DEFAULTS));
        }
        assertReads("land:text|x:number\nNA|1\nNA|2", "land,x\n\"NA\",1\n\"NA\",2\n");
        assertReads("sex:text|x:number\nf|1\n?|?", "\"sex\",\"x\"\n\"f\",\"1\"\n\"NA\",\"NA\"\n");
    }

    @Test
    void numbersWithAUnitAreReadOnRequest() {
        ReadOptions numbers = DEFAULTS.withNumbers(List.of("v"));
        assertEquals("v:text\n30.1%\n7%", readColumn("30.1%~7%", 0, DEFAULTS));
        for (int empty : new int[] {0, PAST_THE_SAMPLE}) {
            String start = "v:number\n" + "?\n".repeat(empty);
            assertEquals(start + "30.1\n-7\n0\n?", readColumn("30.1%~-7 %~0~N/A", empty, numbers));
            assertEquals(start + "1234.5\n-2\n-3", readColumn("$1,234.50~-$2~$-3", empty, numbers));
            assertEquals(start + "1.5\n20", readColumn("1,5 m2~20 m2", empty, numbers));
        }
        assertReads("x:number|v:number\n0.5|1234", "x;v\n0,5;1.234 €\n", numbers);
        assertSays(readColumn("5 kg~300 g", 0, numbers), "'300 g' on line 3", "another unit", "'kg'");
        assertSays(readColumn("30%~0.3", 0, numbers), "'0.3' on line 3", "another unit");
        assertSays(readColumn("$5~($2)", 0, numbers), "'($2)' on line 3", "not a number");
        assertSays(readColumn("5%~1.2.3%", 0, numbers), "line 3", "not a number");
        assertSays(readColumn("$1,234", 0, numbers), "withDecimal");
    }

    @Test
    void ambiguousDatesAreRefusedUntilSettled() {
        assertSays(readColumn("01/01/2024~01/02/2024", 0, DEFAULTS), "'01/02/2024' on line 3", "withDateOrder(DMY)");
        assertEquals("v:date\n2024-02-01", readColumn("01/02/2024", 0, DEFAULTS.withDateOrder(DateOrder.DMY)));
        assertEquals("v:date\n2024-01-02", readColumn("01/02/2024", 0, DEFAULTS.withDateOrder(DateOrder.MDY)));
        assertSays(readColumn("1/31/24", 0, DEFAULTS), "two digits", "withDateOrder");
        assertEquals(
                "v:date\n2024-01-31\n1969-02-01",
                readColumn("1/31/24~2/1/69", 0, DEFAULTS.withDateOrder(DateOrder.MDY)));
        assertSays(readColumn("2024-02-28~2024-02-30", 0, DEFAULTS), "'2024-02-30' on line 3", "no date");
        assertSays(readColumn("13/01/2024~01/13/2024", 0, DEFAULTS), "line 3", "no date");
    }

    @Test
    void optionsNameTextColumnsAndMissingValues() {
        assertEquals(
                "v:text\n1.50\n01/02/2024\nNA\n?",
                readColumn("1.50~01/02/2024~NA~", 0, DEFAULTS.withText(List.of("V"))));
        assertEquals("v:text\n1.50\n?", readColumn("1.50~NA", 0, DEFAULTS.withCategories(List.of("v"))));
        assertEquals(
                "v:text\n1.50\n?",
                readColumn("1.50~NA", 0, DEFAULTS.withText(List.of("v")).withMissing(List.of("NA"))));
        assertEquals(
                "v:number\n1\n?\n?\n?",
                readColumn("1~-999~-999.0~#DIV/0!", 0, DEFAULTS.withMissing(List.of("-999", "#DIV/0!"))));
    }

    @Test
    void datesAndTimesAreDaysAndSecondsAsInR() {
        Path file = file("d,t\n2024-02-29,2024-02-29 12:00:01\n");
        Table table = Spmd.local(1, world -> Tables.read(world, file)).getFirst();
        assertArrayEquals(new double[] {19_782}, table.numbers("d"));
        assertArrayEquals(new double[] {1_709_208_001}, table.numbers("t"));
    }

    @Test
    void aLateStrayValueKeepsItsLineAndTheNumbersTheirSpelling() {
        Path file = file("Survey\n\ni,v\n" + "1,2.50\n".repeat(1000) + "\n\"a\nb\",3\n1,<5\n1,4\n");
        for (int ranks : RANK_COUNTS) {
            Spmd.local(ranks, world -> {
                Table table = Tables.read(world, file);
                assertEquals(List.of("2.50", "3", "4", "<5"), table.factor("v").levels());
                assertEquals(
                        new StrayText("<5", "line 1007 of " + file, 3),
                        StrayText.find(table, "v").orElseThrow());
                return true;
            });
        }
    }
}
