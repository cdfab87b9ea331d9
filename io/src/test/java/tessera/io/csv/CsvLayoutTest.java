package tessera.io.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tessera.comm.Spmd;
import tessera.io.ReadOptions;
import tessera.io.Tables;

/** Separators, headers, and the rows that are not data. */
class CsvLayoutTest extends CsvFixture {
    private static final String CLEAN = "y,x,city\n1,1234.5,Zürich\n0,-2.25,Oslo\n1,3,Oslo\n";
    private static final String TABLE = "y:number|x:number|city:text\n1|1234.5|Zürich\n0|-2.25|Oslo\n1|3|Oslo";

    static Stream<String> savedForms() {
        String semicolons = CLEAN.replace(',', ';');
        return Stream.of(
                CLEAN,
                CLEAN.strip(),
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace('\n', '\r'),
                CLEAN.replaceFirst("\n", "\r\n"),
                "\ufeff" + CLEAN,
                CLEAN + "\u001a",
                semicolons,
                semicolons.replace('.', ','),
                semicolons.replace('.', ',').replace("1234", "1.234"),
                semicolons.replace('.', ',').replace("1234", "1\u202f234"),
                CLEAN.replace(',', '\t'),
                CLEAN.replace(',', '|'),
                CLEAN.replace(",", "  ").replace("\n", " \n "),
                CLEAN.replace(",", " ,\t"),
                CLEAN.replace("Oslo", "\u00a0Oslo "),
                CLEAN.replace("1234.5", "\"1,234.5\""),
                CLEAN.replace("1234.5", "1'234.5"),
                CLEAN.replace("1234.5", "+1.2345E+03"),
                CLEAN.replace("1234.5", "\"1234,5\"").replace("-2.25", "\"-2,25\""),
                CLEAN.replace('-', '−'),
                CLEAN.replace("ü", "u\u0308"),
                CLEAN.replaceAll("([^,\n]+)", "\"$1\"") + "\"\",\"\",\"\"\n",
                CLEAN.replaceAll("([^,\n]+)", " \" $1 \" "),
                CLEAN.replace("\n", "\n\n  \n,,\n"),
                CLEAN.replace("\n", ",\n"),
                CLEAN.replace("\n", ",\n").replaceFirst(",\n", "\n"),
                CLEAN.replaceFirst("\n", ",\n"),
                CLEAN.replaceAll("(?m)^", ","),
                "sep=;\n" + semicolons,
                "\ufeff\"sep=,\"\r\n" + CLEAN,
                "Sales\n\n" + CLEAN,
                "Sales report,,\n,,\n" + CLEAN,
                "Sales, 2024\n" + CLEAN,
                "North, south, east, west and more\n" + CLEAN,
                "Sales, by city\n" + semicolons.replace('.', ','),
                "# Exported: 2020-02-02\n# Source: a, b, c\n" + CLEAN,
                "Exported,2020-02-02,\nRows,3,\n\n" + CLEAN,
                "Sales\nExported by,me\nRows,3\n" + CLEAN,
                "\"\",y,x,city\n\"1\",1,1234.5,Zürich\n\"2\",0,-2.25,Oslo\n\"3\",1,3,Oslo\n",
                ",y,x,city\n7,1,1234.5,Zürich\n3,0,-2.25,Oslo\n5,1,3,Oslo\n",
                "\"y\" \"x\" \"city\"\n\"a\" 1 1234.5 \"Zürich\"\n\"b c\" 0 -2.25 \"Oslo\"\n\"d\" 1 3 \"Oslo\"\n",
                "y;x;city\n1;1;1234,5;Zürich\n2;0;-2,25;Oslo\n3;1;3;Oslo\n");
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void everySavedFormIsTheSameTable(String text) {
        assertReads(TABLE, text);
    }

    @Test
    void quotesHoldSeparatorsLineBreaksAndQuotes() {
        assertReads(
                "a:text|b:number\nx,\r\n\"y\"|1\n12\" pipe|2\n\"Big\" Joe|3",
                "a,b\n\"x,\r\n\"\"y\"\"\",1\n12\" pipe,2\n\"Big\" Joe,3\n");
        assertReads("a:text|b:number\nC:\\|1\nsay \\\"|2", "a,b\n\"C:\\\",1\n\"say \\\"\"\",2\n");
    }

    @Test
    void backslashEscapesAreSeenNearTheStartAndNamedLater() {
        assertReads("a:text|b:number\nsay \"hi\", \\|1\n12\"|2", "a,b\n\"say \\\"hi\\\", \\\\\",1\n\"12\\\"\",2\n");
        String late = "a,b\n" + "x,1\n".repeat(300) + "\"say \\\"hi\\\"\",1\n";
        assertRefused(late, "Line 302", "withBackslashEscapes");
        assertReads("a:text|b:number\n" + "x|1\n".repeat(300) + "say \"hi\"|1", late, DEFAULTS.withBackslashEscapes());
    }

    @Test
    void numbersWithoutAHeaderAreAMatrix() {
        String matrix = "V1:number|V2:number\n1.5|2\n3|-4.5";
        assertReads(matrix, "1.5,2\n3,-4.5\n");
        assertReads(matrix, "1,5;2\n3;-4,5\n");
        assertReads(matrix, "# made by a script, today, quickly\n 1.5e+00   2\n 3\t-4.5 \n");
        assertReads("V1:number\n1\n2", "1\n2\n");
        assertReads("V1:number|V2:number\n0|1\n1|0", "0,1\n1,0\n");
        assertReads("0:number|1:number|2:number|3:number\n1.5|2.0e-9|0.5|0.5", "0,1,2,3\n1.5,2e-9,.5,.5\n");
        assertReads("0:number|1:number\n5|6", ",0,1\n0,5,6\n");
        assertReads("x:number|y:number\n1|2", "# x,y\n1,2\n");
        assertReads("1:number|2:number\n3|4", "1,2\n3,4\n", DEFAULTS.withHeaderLine(1));
    }

    @Test
    void aFirstRowLikeTheOthersIsNotTakenForNames() {
        String text = "1,2.5,Oslo\n0,3.5,Rome\n";
        assertRefused(text, "Line 1", "withHeaderLine(0)");
        assertReads("V1:number|V2:number|V3:text\n1|2.5|Oslo\n0|3.5|Rome", text, DEFAULTS.withHeaderLine(0));
        assertReads("land:text|2019:number\nPeru|2.5\nChad|1", "land,2019\nPeru,2.5\nChad,1\n");
    }

    @Test
    void aFirstRowOfDataIsNeverLost() {
        for (String text : List.of(
                "Alice,34,170\nBob,28,181\n",
                "Alice,2019\nBob,2020\nCy,2019\n",
                "Alice,1985\nBob,1990\nCy,1972\n",
                "Alice,1\nBob,2\nCy,3\n",
                "0,Alice\n1,Bob\n2,Cy\n",
                "2024-01-01,rain\n2024-01-02,sun\n",
                "0,1\n0.1,0.9\n0.2,0.8\n")) {
            assertRefused(text, "Line 1", "withHeaderLine(0)");
        }
        assertReads("V1:number|V2:number\n?|?\n1|2", "nan,NA\n1,2\n");
        assertReads("V1:number|V2:number\n?|?\n1|2", "\"\",\n1,2\n");
        assertReads("V1:number|V2:number\n1234.5|5\n6|7", "\"1,234.5\",5\n6,7\n");
        assertRefused(
                "a,b\n1,2\n3,4\n\nx,y,z\n" + "1,2,3\n".repeat(5),
                "Line 2",
                "withHeaderLine(5)",
                "withSkipLines(\"5-\")");
    }

    @Test
    void numbersThatNameColumnsAreNeverData() {
        String years = "2019:number|2020:number\n1|2\n3|4";
        assertReads(years, ",2019,2020\nPeru,1,2\nChad,3,4\n");
        assertReads(years, ",2019,2020\n0,1,2\n1,3,4\n");
        assertReads(years, "\"\",\"2019\",\"2020\"\n\"Peru\",1,2\n\"Chad\",3,4\n");
        assertRefused("2019,2020\n1,2\n3,4\n", "Line 1", "withHeaderLine(1)");
        assertReads("id:text|0.5:number\na|1", "\"id\",\"0.5\"\na,1\n");
        assertReads("id:text|400:number|410:number|420:number\na|1|2|3", "id,400,410,420\na,1,2,3\n");
    }

    @Test
    void aHeaderIsNeitherSkippedNorMissed() {
        assertReads(
                "name:text|city:text|V3:text\nAl|Oslo|x\nBo|7|y\nCy|Rome|z\nDi|Bern|z",
                "name,city,\nAl,Oslo,x\nBo,7,y\nCy,Rome,z\nDi,Bern,z\n");
        assertReads("gene:text|0:number|6:number|24:number\na|1.5|2.5|3.5", "gene,0,6,24\na,1.5,2.5,3.5\n");
        assertRefused("Report\nPlace:,Oslo\nUser:,bob\n\nx,y\n1,2\n3,4\n", "Line 5", "withHeaderLine(5)");
        assertRefused("x,y\nm,s\nmean,sd\n1,2\n3,4\n", "Line 3", "withHeaderLine(3)");
        assertRefused(CLEAN + CLEAN.replace("city", "town"), "Line 5", "withSkipLines(\"5\")");
    }

    @Test
    void filesThatWereJoinedEndToEndAreOneTable() {
        String rows = TABLE.substring(TABLE.indexOf('\n'));
        assertReads(TABLE + rows, CLEAN + CLEAN);
        String body = CLEAN.substring(CLEAN.indexOf('\n') + 1).repeat(100);
        assertReads(TABLE + rows.repeat(102), CLEAN + body + "\ufeff" + CLEAN.replace("\n", "\r\n") + CLEAN);
        String text = "name,town\n" + "Al,Oslo\n".repeat(300) + "name,town\n";
        assertRefused(text, "Line 302", "repeats the header", "withKeepOddRows");
        assertReads("name:text|town:text\n" + "Al|Oslo\n".repeat(300) + "name|town", text, DEFAULTS.withKeepOddRows());
    }

    @Test
    void textWithoutAHeaderIsSeenWhereItsFirstRowIsLikeTheOthers() {
        for (String text : List.of(
                "Al,Oslo\nBo,Rome\nCy,Oslo\n",
                "yes\nno\nyes\n",
                "ID-007,red\nID-12,green\nNR-3,blue\n",
                "Al,al@example.org\nBo,bo.b@example.com\nCy,c@mail.example.org\n")) {
            assertRefused(text, "Line 1", "withHeaderLine(0)");
        }
        assertReads("id:text|kind:text\nA-1|kind\nB-2|cruel", "id,kind\nA-1,kind\nB-2,cruel\n");
        assertReads("V1:text\nA1\nB2", "V1\nA1\nB2\n");
    }

    @Test
    void aNameMayBeLikeTheValuesBelowIt() {
        assertReads("ICD10:text|ill:text\nA00|cholera\nB20|HIV", "ICD10,ill\nA00,cholera\nB20,HIV\n");
        assertReads("name:text\nid\nname\nage\ncity", "name\nid\nname\nage\ncity\n");
        assertReads("P:text|A:text|V:text\nL|A|L\nL|I|S\nS|A|L\nS|I|S", "P,A,V\nL,A,L\nL,I,S\nS,A,L\nS,I,S\n");
        assertRefused("A01,typhoid\nA00,cholera\nB20,HIV\n", "Line 1", "withHeaderLine(0)");
        assertRefused("M,A,L\nL,A,L\nL,I,S\nS,A,L\nS,I,S\n", "Line 1", "withHeaderLine(0)");
    }

    @Test
    void rowNamesStartAfreshInEachOfSomeJoinedFiles() {
        String table = "k:text|x:number" + "\na|1\nb|5".repeat(2);
        assertReads(table, "\"\",\"k\",\"x\"\n\"1\",\"a\",1\n\"2\",\"b\",5\n".repeat(2));
        assertReads(table, ",k,x\nAl,a,1\nBo,b,5\n".repeat(2));
    }

    @Test
    void sumsOfFewRowsAreRefusedUnlessChanceExplainsThem() {
        assertRefused("town,n\nOslo,123\nRome,456\nEurope,579\n", "Line 4", "sums");
        assertRefused("town,n,m\nOslo,1.1,20\nRome,2.2,31\nBern,0.4,\n,3.7,51\n", "Line 5", "sums");
        assertRefused("town,n\nOslo,3\nRome,4\nAll towns,7\n", "Line 4", "sums");
        assertRefused("a,b\n123,517\n456,202\n579,719\n", "Line 4", "sums");
        assertReads(
                "k:text|x:number|y:number\na|100|0.25\nb|200|0.5\nc|300|0.75",
                "k,x,y\na,100,.25\nb,200,.5\nc,300,.75\n");
        assertReads("x:number\n144\n233\n377", "x\n144\n233\n377\n");
    }

    @Test
    void oneSumAmongAveragesIsATotalsRowAndDoublingIsNot() {
        String rates = ",0.5".repeat(8) + "\n";
        assertRefused(
                "town,n,a,b,c,d,e,f,g,h\n" + ("Oslo,101" + rates).repeat(7) + "World,707" + rates, "Line 9", "sums");
        assertRefused("town,n\nOslo,1\nRome,2\nSubtotal,3\nLima,4\n", "Line 4", "totals");
        String sizes = IntStream.range(0, 21).mapToObj(k -> "\n" + (1 << k)).collect(Collectors.joining());
        assertReads("size:number" + sizes, "size" + sizes);
    }

    @Test
    void randomNumbersAreNoTotalsHoweverWide() {
        for (int seed = 0; seed < 3; seed++) {
            var random = new Random(seed);
            int spread = new int[] {10_000, 3, 30}[seed];
            String header =
                    IntStream.range(0, 20_000).mapToObj(j -> "x" + j).collect(Collectors.joining(",", "", "\n"));
            Path path = file(header
                    + Stream.generate(() -> random.doubles(20_000)
                                    .mapToObj(u ->
                                            Double.toString(Math.rint(spread * Math.log(u) * (u < 0.2 ? 1 : -1)) / 100))
                                    .collect(Collectors.joining(",", "", "\n")))
                            .limit(12)
                            .collect(Collectors.joining()));
            assertEquals(
                    List.of(12L, 12L),
                    Spmd.local(2, world -> Tables.read(world, path).rowCount()));
        }
    }

    @Test
    void theVerdictOnTotalsDoesNotDependOnTheColumnsRead() {
        String rows = IntStream.rangeClosed(1, 1000)
                .mapToObj(i -> "p" + i + "," + i + "," + (i % 2 == 0 ? 3 : -2) + ",0.5\n")
                .collect(Collectors.joining());
        for (String column : List.of("place", "n", "rate")) {
            ReadOptions one = DEFAULTS.withColumns(List.of(column));
            for (String totals : List.of("World,500500,7,0.5", "World,7,500,0.5")) {
                assertRefused(file("place,n,gain,rate\n" + rows + totals), one, "Line 1002", "sums");
            }
            assertEquals(
                    1002,
                    outcome(file("place,n,gain,rate\n" + rows + "Peru,500000,7,0.5"), one)
                            .lines()
                            .count());
        }
    }

    @Test
    void totalsAreSeenInEachFileOfATable() {
        String part = "town,n\n" + "Oslo,2\n".repeat(40);
        for (int bad = 0; bad < 3; bad++) {
            for (int i = 0; i < 3; i++) {
                file("all/" + i + ".csv", (part + (i == bad ? "Norway,80\n" : "Bern,79\n")).getBytes(UTF_8));
            }
            assertRefused(folder.resolve("all"), DEFAULTS, "Line 42", bad + ".csv", "sums");
        }
        assertRefused("town,n\nOslo,1\nRome,2\nSubtotal,3\nLima,4\nQuito,5\nBern,6\n", "Line 4", "totals");
    }

    @Test
    void strayQuotesJoinNoRows() {
        for (String gap : List.of("\t", ",", ";")) {
            for (int before : new int[] {0, 300}) {
                String start = "item,x\n" + "nail,1\n".repeat(before);
                String read = "item:text|x:number\n" + "nail|1\n".repeat(before);
                String text = (start + "\"Big sale,2\nbolt,3\npipe 12\",4\nnut,5\n").replace(",", gap);
                assertRefused(text, "Line " + (before + 2), "line " + (before + 4), "withQuoting(false)");
                assertReads(read + "\"Big sale|2\nbolt|3\npipe 12\"|4\nnut|5", text, DEFAULTS.withQuoting(false));
                assertReads(
                        read + "Big sale,2\nbolt,3\npipe 12|4\nnut|5".replace(",", gap),
                        text,
                        DEFAULTS.withQuoting(true));
                assertRefused(
                        (start + "tack,7\n\",2\n\",3\n").replace(",", gap),
                        "Line " + (before + 3),
                        "withQuoting(false)");
                assertRefused(
                        (start + "tack,7\n\"Big sale,2\n").replace(",", gap), "never closed", "withQuoting(false)");
            }
        }
        assertReads("id:number|note:text\n1|one\ntwo, three", "id,note\n1,\"one\ntwo, three\"\n");
        assertReads("id:number|note:text\n1|a, b\n2|c\n3,d", "id,note\n1,\"a, b\"\n2,\"c\n3,d\"\n");
    }

    @Test
    void strayQuotesAreSeenAmongWordsAndWithATrailingSeparator() {
        String rows = "1,\"big,2\n2,small,3\n3,12\",4\n4,nut,5\n";
        for (String text : List.of(
                "id,item,x\n" + rows.replace("\n", ",\n"),
                "id,item,x,\n" + rows,
                "name,town,note\nAl,Oslo,\"big\nBo,Rome,small\nCy,Bern,12\"\nDi,Lima,nut\n")) {
            assertRefused(text, "Line 2", "line 4", "withQuoting(false)");
        }
        assertReads(
                "name:text|note:text\nAl|one\ntwo, three\nfour, five",
                "name,note\nAl,\"one\ntwo, three\nfour, five\"\n");
    }

    @Test
    void theLayoutIsReportedAsFoundOrAsGiven() {
        assertEquals("separator comma, decimal point, header on line 1", layout(CLEAN, DEFAULTS));
        assertEquals(
                "separator semicolon, decimal comma, header on line 3, row names in the first column",
                layout("Sales\n\n;x;y\na;1,5;2\nb;2;3\n", DEFAULTS));
        assertEquals(
                "separator ':', no header, data from line 1, quoting off",
                layout("a:b\n", DEFAULTS.withSeparator(':').withHeaderLine(0).withQuoting(false)));
    }

    private String layout(String text, ReadOptions options) {
        Path path = file(text);
        return Spmd.local(3, world -> {
                    var layouts = new ArrayList<String>();
                    Tables.read(world, path, options.withLayoutListener(layout -> layouts.add(layout.toString())));
                    return String.join("\n", layouts);
                })
                .getLast();
    }

    @Test
    void hashesStartCommentsOrValues() {
        assertReads(TABLE, "# a note, and more\n".repeat(300) + CLEAN.replace(',', '\t'));
        assertReads("#:text|n:number\n#1|5\n#2|6", "#,n\n#1,5\n#2,6\n");
    }

    @Test
    void aClosingRowIsSeenBelowTextToo() {
        String start = "town,n\nOslo,1\nRome,2\nBern,6\n";
        assertRefused(start + "Total,9\n,\nSource: our survey,\n", "Line 7", "note");
        assertRefused(start + "Lima,1.5\n".repeat(4) + "World,15\n", "Line 9", "sums");
        assertRefused(start + "Total,9\nAverage,3\n", "Line 6", "summary");
        assertRefused(start + "Total,9\nLima,1\nGrand total,10\n", "Line 7", "totals");
        assertReads("town:text|n:number\nOslo|1\nRome|2\nBern|6\nSan José|?", start + "San José,\n");
        assertReads("mark:text|n:number\npoor|1\naverage|2\naverage|3", "mark,n\npoor,1\naverage,2\naverage,3\n");
    }

    @Test
    void oneColumn() {
        assertReads("x:number\n1.5\n2\n?", "x\n1,5\n2\n\n\"\"\n");
        assertReads("home town:text\nNew York\nSan José", "home town\nNew York\nSan José\n");
        assertReads("tag:text\nc\na|b\nd\ne", "tag\nc\na|b\nd\ne\n");
        assertRefused("tag\na;b\nc;d\n", "withHeaderLine(1)");
        assertReads("tag:text\na;b\nc;d", "tag\na;b\nc;d\n", DEFAULTS.withHeaderLine(1));
    }

    @Test
    void names() {
        assertReads("x:number|x.2:number|x.1:number|V4:number|z:number\n1|2|3|4|5", "x,x,x.1,,z\n1,2,3,4,5\n");
        assertReads("#id:text|name:text\na|b", "#id,name\na,b\n");
        assertReads("a:number|b:number", "a,b\n");
        assertReads("row.names:text|x:number\nFiat|1\nSaab|2", "\"\",x\nFiat,1\nSaab,2\n", DEFAULTS.withRowNames());
    }

    @Test
    void onlyTheWantedColumnsAreReadOrJudged() {
        String text = "Y,when,n\n1,01/02/2024,\"1,234\"\n";
        assertReads("Y:number", text.lines().findFirst().orElseThrow(), DEFAULTS.withColumns(List.of("y")));
        assertReads("Y:number\n1", text, DEFAULTS.withColumns(names -> names.subList(0, 1)));
        assertRefused(file(text), DEFAULTS.withColumns(List.of("wen")), "Did you mean 'when'?");
        assertRefused(file(text), DEFAULTS.withText(List.of("wen")), "Did you mean 'when'?");
    }

    @Test
    void unitsAndSecondHeadersAreRefusedUntilSettled() {
        String units = CLEAN.replaceFirst("\n", "\n-,kg,\n");
        assertRefused(units, "Line 2", "withSkipLines(\"2\")");
        assertReads(TABLE, units, DEFAULTS.withSkipLines("2"));
        assertRefused("Fit,,Place\n" + CLEAN, "Line 1", "withHeaderLine(2)");
        assertRefused("Fit,Fit,Place\n" + CLEAN, "Line 2", "withHeaderLine(2)");
        assertReads(TABLE, "Fit,Fit,Place\n" + CLEAN, DEFAULTS.withHeaderLine(2));
    }

    @Test
    void totalsAndNotesAreRefusedUntilSettled() {
        assertRefused(CLEAN + "2,1235.25,Total\n,,\n", "Line 5", "totals", "withSkipLines(\"5\")");
        assertRefused(CLEAN + "Grand total:,1235.25,\n", "Line 5", "totals");
        assertRefused(CLEAN.replaceFirst("\n", "\n2,1235.25,TOTAL\n"), "Line 2", "totals");
        assertRefused(CLEAN + "Source: our survey,,\n", "Line 5", "note");
        assertRefused("a,b\n" + "1,2.5\n".repeat(8) + "8,20\n", "Line 10", "sums");
        assertReads(TABLE, CLEAN + "2,1235.25,Total\n\nPrinted today\n", DEFAULTS.withSkipLines("5-"));
        assertReads(TABLE + "\n2|7|Total", CLEAN + "2,7,Total\n", DEFAULTS.withKeepOddRows());
        assertReads("firm:text|n:number\nBP|1\nTotal|2\nTotal|3", "firm,n\nBP,1\nTotal,2\nTotal,3\n");
    }

    @Test
    void brokenRowsAreRefusedWithTheirLine() {
        String start = "a,b,c\n\"two\nlines\",2,3\n\n" + "x,2,3\n".repeat(400);
        assertRefused(start + "x,2\n" + "x,2,3,4\n".repeat(400), "Line 405", "2 fields", "has 3");
        assertRefused(start + "x,2,3,4\n", "Line 405", "4 fields");
        assertRefused(start + "\"x,2,3\n" + "x,2,3\n".repeat(400), "Line 405", "never closed");
        assertRefused(start + "\"x,2,3\nx,2,3\n\"y\",2,3\n", "Line 405", "never closed");
        assertRefused("a,b\n1,2,3\n4,5,6\n", "Line 2", "3 fields");
        assertRefused("a,b,c\n1,2\n3,4\n", "Line 2", "2 fields");
        assertRefused("a,b,c\n1\n2\n3,4,5\n", "Line 2", "1 field");
        assertRefused("1 2 3\n4 5 \n6 7 8\n", "Line 2", "2 fields");
        assertRefused("a,\"b\n1,2\n", "Line 1", "never closed");
        assertRefused("a,,c\n" + "1,,3\n".repeat(300) + "1,2,3\n", "Line 302", "no name");
        assertRefused("", "is empty");
        assertRefused("\ufeff\n,,\n", "is empty");
    }

    @Test
    void otherEncodingsNeedTheOption() {
        assertRefused(file("old.csv", CLEAN.getBytes(ISO_8859_1)), DEFAULTS, "Line 2", "withEncoding");
        assertRefused(file("old.csv", "größe\n1\n".getBytes(ISO_8859_1)), DEFAULTS, "Line 1", "withEncoding");
        assertRefused(file("old.csv", CLEAN.getBytes(UTF_16)), DEFAULTS, "Charset.forName(\"UTF-16\")");
        assertRefused(file("old.csv", CLEAN.getBytes(UTF_16LE)), DEFAULTS, "Charset.forName(\"UTF-16LE\")");
        assertRefused(
                file("old.csv", new byte[] {'a', '\n', (byte) 0x81}),
                DEFAULTS.withEncoding(Charset.forName("windows-1252")),
                "not windows-1252");
        for (Charset charset : List.of(ISO_8859_1, UTF_16)) {
            assertEquals(TABLE, outcome(file("old.csv", CLEAN.getBytes(charset)), DEFAULTS.withEncoding(charset)));
        }
        assertRefused("PK\3\4 and so on", "Excel workbook");
        assertRefused("X\n\0\0\0\3", "own format of R");
    }

    @Test
    void limits() {
        assertSays(outcome(file("x,".repeat(SampleRow.MAX_COLUMNS) + "x\n"), 2, DEFAULTS), "100,000 columns");
        assertSays(
                outcome(
                        file("a,b\n" + "1,2\n".repeat(300) + "x".repeat(RecordCursor.MAX_RECORD_BYTES + 9)),
                        2,
                        DEFAULTS),
                "Line 302",
                "64 MiB");
        String field = "word ".repeat(200_000).strip();
        assertReads("a:number|b:text\n1|" + field + "\n2|c", "a,b\n1," + field + "\n2,c\n");
    }
}
