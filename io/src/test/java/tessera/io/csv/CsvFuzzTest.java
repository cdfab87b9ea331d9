package tessera.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tessera.io.ReadOptions.DateOrder;
import tessera.io.file.FileBytes;

/** Seeded properties. Set the system property tessera.fuzz to a factor to run more cases. */
class CsvFuzzTest extends CsvFixture {
    private static final int FACTOR = Integer.getInteger("tessera.fuzz", 1);
    private static final String[] LINE_ENDS = {"\n", "\r\n", "\r"};

    private record Document(String rows, String table, int count) {
        /** Rows of a number and a text that is hard to cut: it holds quotes, line breaks and what looks like more rows. */
        static Document random(Random random, int count) {
            var rows = new StringBuilder();
            var table = new StringBuilder();
            for (int row = 0; row < count; row++) {
                String inner = pick(random, 5, "\n", "\r\n", "\r", ",", "\"", "\"\"", "é", "\n1,", " ");
                String text = random.nextInt(4) == 0 ? "x\"" : "x" + inner + (random.nextBoolean() ? "y" : "\n");
                String end = LINE_ENDS[random.nextInt(LINE_ENDS.length)];
                rows.append(row)
                        .append(',')
                        .append(
                                text.length() == 2 && text.endsWith("\"")
                                        ? text
                                        : '"' + text.replace("\"", "\"\"") + '"');
                rows.append(end).append(random.nextInt(5) == 0 ? "," + end : "");
                table.append('\n').append(row).append('|').append(text);
            }
            return new Document(rows.toString(), table.toString(), count);
        }
    }

    private static String pick(Random random, int most, String... parts) {
        return random.ints(random.nextInt(most + 1), 0, parts.length)
                .mapToObj(i -> parts[i])
                .collect(Collectors.joining());
    }

    @Test
    void aRankForEveryByteReadsTheSameTable() {
        var random = new Random(1);
        for (int trial = 0; trial < 12 * FACTOR; trial++) {
            var document = Document.random(random, 4);
            Path file = file("i,t\n" + document.rows);
            for (int ranks : new int[] {1, 2, 3, 4, 5, 6, 7, document.rows.getBytes(UTF_8).length}) {
                assertEquals("i:number|t:text" + document.table, outcome(file, ranks, DEFAULTS), document.rows);
            }
        }
    }

    @Test
    void aCutAtAnyByteLosesNoRowAndNoLine() throws IOException {
        var random = new Random(2);
        var layout = new FileLayout(
                new Dialect(',', true, false),
                0,
                0,
                1,
                PlainNumber.NO_MARK,
                false,
                "",
                List.of(),
                "",
                false,
                true,
                false,
                List.of());
        for (int trial = 0; trial < 100 * FACTOR; trial++) {
            var document = Document.random(random, 8);
            try (FileChannel channel = FileChannel.open(file(document.rows))) {
                var text = new TextSpan("text", new FileBytes(channel, false), 0, channel.size());
                for (int cut = 0; cut <= text.end(); cut++) {
                    ByteRange left = ByteRange.scan(text, layout, 0, cut);
                    ByteRange right = ByteRange.scan(text, layout, left.end(), text.end());
                    assertEquals(document.count, left.rows() + right.rows());
                    assertEquals(document.rows.lines().count(), left.lines() + right.lines());
                }
            }
        }
    }

    @Test
    void theEndOfTheBufferMayFallOnAnyByte() throws IOException {
        var document = Document.random(new Random(3), 12);
        for (int inBuffer = 0; inBuffer < document.rows.length(); inBuffer++) {
            String padding = " ".repeat(RecordCursor.READ_BYTES - inBuffer - 1) + "\n";
            try (FileChannel channel = FileChannel.open(file(padding + document.rows))) {
                var records = new RecordCursor(
                        new TextSpan("text", new FileBytes(channel, false), 0, channel.size()),
                        new Dialect(',', true, false),
                        0);
                var table = new StringBuilder();
                while (records.next()) {
                    table.append(
                            records.isBlank()
                                    ? ""
                                    : "\n"
                                            + String.join(
                                                    "|",
                                                    SampleRow.of(records, false, List.of()).cells().stream()
                                                            .map(SampleRow.Cell::text)
                                                            .toList()));
                }
                assertEquals(document.table, table.toString());
                assertEquals(1 + document.rows.lines().count(), records.nextLine());
            }
        }
    }

    @Test
    void aMappedFileIsReadAcrossWindowsAndKnowsItsEnd() throws IOException {
        var content = new byte[FileBytes.WINDOW_BYTES + 1000];
        new Random(8).nextBytes(content);
        try (var bytes = new FileBytes(FileChannel.open(file("large", content)), true)) {
            var part = new byte[700];
            for (int at : new int[] {0, FileBytes.WINDOW_BYTES - 300, 5, content.length - part.length}) {
                bytes.read(at, part, 0, part.length);
                assertArrayEquals(Arrays.copyOfRange(content, at, at + part.length), part);
            }
            assertThrows(EOFException.class, () -> bytes.read(content.length - 1, part, 0, 2));
        }
    }

    @Test
    void anyBytesGiveOneTableOrOneMessageOnAnyNumberOfRanks() {
        var random = new Random(4);
        String[] parts = {
            ",",
            ",",
            ";",
            "\t",
            " ",
            "\n",
            "\n",
            "\r",
            "\"",
            "\\",
            "1",
            "007",
            ".",
            "-",
            "e",
            "x",
            "#",
            "NA",
            "true",
            "1/2/2024",
            "1,234",
            "Total",
            "sep=",
            "\ufeff",
            "\0",
            "é",
            "'",
            "9:30",
            "12345678901234567890"
        };
        int tables = 0;
        for (int trial = 0; trial < 600 * FACTOR; trial++) {
            var text = new StringBuilder(trial % 2 == 0 ? "" : "a,b\n1,2.5\n\"x\",4\n5,6\n");
            for (int edit = random.nextInt(3); edit >= 0; edit--) {
                text.insert(random.nextInt(text.length() + 1), pick(random, trial % 2 == 0 ? 12 : 2, parts));
            }
            byte[] bytes = text.toString().getBytes(UTF_8);
            if (trial % 10 == 0 && bytes.length > 0) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            }
            Path file = file("fuzz.csv", bytes);
            String alone = outcome(file, 1, DEFAULTS);
            assertEquals(alone, outcome(file, 2 + trial % 4, DEFAULTS), text::toString);
            assertTrue(!alone.contains("changed while"), text::toString);
            tables += alone.startsWith(REFUSED) ? 0 : 1;
        }
        assertTrue(tables > 100 * FACTOR && tables < 550 * FACTOR, "Both outcomes are tried: " + tables);
    }

    @Test
    void numbersAreCorrectlyRounded() {
        var random = new Random(5);
        var texts = new ArrayList<>(List.of(
                "0.1",
                "4.9e-324",
                "2.2250738585072011e-308",
                "1.7976931348623157e308",
                "9007199254740993.0",
                "1e23",
                "8.41e21",
                "0.000000000000000000000000000001",
                "1e-400"));
        for (int trial = 0; trial < 20_000 * FACTOR; trial++) {
            double value = random.nextGaussian() * Math.pow(10, random.nextInt(-30, 30));
            texts.add(Double.toString(value));
            for (int digits : new int[] {17, 19}) {
                var halfway = new BigDecimal(value).add(new BigDecimal(Math.ulp(value) / 2));
                texts.add(String.format(Locale.ROOT, "%." + (digits - 1) + "e", halfway));
            }
            // Halfway between two doubles, where only the last digit decides.
            texts.add(new BigDecimal(value)
                            .add(new BigDecimal(Math.ulp(value) / 2))
                            .toPlainString()
                    + (Math.ulp(value) < 2 ? "" : ".0"));
            String digits = random.ints(random.nextInt(2, 23), 0, 10)
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining());
            int point = random.nextInt(digits.length());
            texts.add(pick(random, 1, "-") + digits.substring(0, point) + "." + digits.substring(point)
                    + pick(random, 1, "e" + random.nextInt(-30, 30)));
        }
        for (String text : texts) {
            for (char mark : new char[] {'.', ','}) {
                String spelled = text.replace('.', mark);
                var number = new PlainNumber(mark);
                assertEquals(spelled.length(), number.parse((spelled + ";12345678").getBytes(UTF_8), 0), spelled);
                assertEquals(Double.parseDouble(text), number.value(), spelled);
                assertEquals(Double.parseDouble(text), NumberText.parse(spelled, mark), spelled);
            }
        }
    }

    @Test
    void theValueParsersAgreeWithAGrammarAndNeverThrow() {
        var random = new Random(6);
        var grammar = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
        int dates = 0;
        for (int trial = 0; trial < 100_000 * FACTOR; trial++) {
            String text = pick(random, 7, "0", "1", "25", "400", ".", "-", "+", "e", "E", "/", ":", "é");
            double expected = grammar.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
            expected = Double.isInfinite(expected) ? Double.NaN : expected;
            assertEquals(expected, NumberText.parse(text, '.'), text);
            var number = new PlainNumber('.');
            if (number.parse((text + "\n12345678").getBytes(UTF_8), 0) == text.getBytes(UTF_8).length) {
                assertEquals(expected, number.value(), text);
            }

            String moment = pick(random, 2, "0", "1", "29")
                    + pick(random, 1, "/2/", "-13-", ".00.", " Feb ")
                    + pick(random, 2, "00", "24")
                    + pick(random, 3, " ", "T", "24:", "1:", "59", ":07.5", "PM", "Z", "+01");
            DateText date = DateText.parse(moment);
            for (DateOrder order : DateOrder.values()) {
                dates += date != null && Double.isFinite(date.epochSeconds(order)) ? 1 : 0;
            }
            assertTrue(!Double.isInfinite(DateText.withoutNanos(DateText.parseTime(moment))), moment);
        }
        assertTrue(dates > 0);
    }
}
