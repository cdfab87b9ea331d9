package tessera.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import tessera.comm.Spmd;
import tessera.io.Tables;
import tessera.table.Table;

/** Gzip, standard input, folders and globs, and what reading costs in messages. */
class CsvSourcesTest extends CsvFixture {
    private static String rows(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> i + ",\"id\n" + i + "\"\n")
                .collect(Collectors.joining());
    }

    private static String table(int count) {
        return "i:number|t:text"
                + IntStream.range(0, count)
                        .mapToObj(i -> "\n" + i + "|id\n" + i)
                        .collect(Collectors.joining());
    }

    private static byte[] gzip(String... members) throws IOException {
        var bytes = new ByteArrayOutputStream();
        for (String member : members) {
            try (var out = new GZIPOutputStream(bytes)) {
                out.write(member.getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    @Test
    void gzipIsReadWholeAndDealtEvenly() throws IOException {
        Path file = file("data.CSV.GZ", gzip("i,t\n" + rows(0, 300), "", rows(300, 700)));
        assertEquals(table(700), outcome(file, DEFAULTS));
        for (int count : Spmd.local(7, world -> Tables.read(world, file).localRowCount())) {
            assertEquals(100, count, 20);
        }
        assertRefused(file("bad.csv.gz", gzip("i,t\n" + rows(0, 300) + "1\n" + rows(0, 99))), DEFAULTS, "Line 602");
    }

    @Test
    void damagedGzipIsRefusedWhereverTheDamageIs() throws IOException {
        int firstMember = gzip("i,t\n" + rows(0, 3)).length;
        byte[] whole = gzip("i,t\n" + rows(0, 3), rows(3, 5));
        for (int length = 2; length < whole.length; length++) {
            if (length != firstMember) {
                assertSays(outcome(file("cut.csv.gz", Arrays.copyOf(whole, length)), 2, DEFAULTS), "truncated");
            }
        }
        for (int at : new int[] {15, firstMember - 6, firstMember, whole.length - 1}) {
            byte[] flipped = whole.clone();
            flipped[at] ^= 0x10;
            assertSays(outcome(file("flipped.csv.gz", flipped), 2, DEFAULTS), "gzip");
        }
    }

    @Test
    void aGzipBombIsRefused() throws IOException {
        byte[] member = gzip("\n".repeat(1 << 22));
        var bomb = new ByteArrayOutputStream();
        for (int copy = 0; copy < 2500; copy++) {
            bomb.write(member);
        }
        assertSays(outcome(file("bomb.csv.gz", bomb.toByteArray()), 2, DEFAULTS), "500 times");
    }

    @Test
    void standardInputIsReadByRankZero() throws IOException {
        InputStream real = System.in;
        try {
            for (int ranks : RANK_COUNTS) {
                String text = "i,t\n" + rows(0, 50);
                System.setIn(new ByteArrayInputStream(ranks == 3 ? gzip(text) : text.getBytes(UTF_8)));
                assertEquals(table(50), outcome(Path.of("-"), ranks, DEFAULTS));
            }
            System.setIn(InputStream.nullInputStream());
            assertSays(outcome(Path.of("-"), 2, DEFAULTS), "Standard input is empty");
        } finally {
            System.setIn(real);
        }
    }

    @Test
    void aFolderOrAGlobIsOneTable() throws IOException {
        file("parts [1]/a.csv", new byte[0]);
        file("parts [1]/b.csv", ("i,t\n" + rows(0, 200)).getBytes(UTF_8));
        file("parts [1]/c.csv.gz", gzip("i,t\n" + rows(200, 900)));
        file("parts [1]/d.csv.gz", gzip("i,t\n" + rows(900, 1500)));
        file("parts [1]/e.csv", "i,t\n".getBytes(UTF_8));
        file("parts [1]/f.csv", "t;i\n\"id\n1500\";1500".getBytes(UTF_8));
        for (String notData : List.of("_SUCCESS", ".b.csv.crc", "README.txt", "_temporary/0.csv")) {
            file("parts [1]/" + notData, "x".getBytes(UTF_8));
        }
        assertEquals(table(1501), outcome(folder.resolve("parts [1]"), DEFAULTS));
        assertEquals(table(900), outcome(folder.resolve("parts [1]/[a-c].csv*"), DEFAULTS));
        assertEquals(table(1501), outcome(folder.resolve("par*"), DEFAULTS));
        assertRefused(folder.resolve("*.none"), DEFAULTS, "No file matches");
        assertRefused(folder.resolve("none.csv"), DEFAULTS, "no such file");
        assertRefused(folder.resolve("[a"), DEFAULTS, "malformed");

        file("parts [1]/g.csv", "i,u\n1,2\n".getBytes(UTF_8));
        assertRefused(folder.resolve("parts [1]"), DEFAULTS, "g.csv has no column 't'");
        file("parts [1]/g.csv", "i,t\n1,2\n3\n".getBytes(UTF_8));
        assertRefused(folder.resolve("parts [1]"), DEFAULTS, "Line 3 of", "g.csv");
    }

    @Test
    void subFoldersNamedKeyValueAreColumns() {
        file("year=2023/town=a%3Ab+c/part-0.csv", "x\n1\n2\n".getBytes(UTF_8));
        file("year=2024/town=__HIVE_DEFAULT_PARTITION__/part-0.csv", "x\n3\n".getBytes(UTF_8));
        assertEquals("x:number|year:number|town:text\n1|2023|a:b+c\n2|2023|a:b+c\n3|2024|?", outcome(folder, DEFAULTS));
        assertEquals("year:number\n2023\n2023\n2024", outcome(folder, DEFAULTS.withColumns(List.of("year"))));
    }

    @Test
    void ranksExchangeNoRowsAndNoIdentifiers() {
        Path file = file("i,t\n" + rows(0, 30_000));
        Spmd.local(3, world -> {
            Table table = Tables.read(world, file);
            assertEquals(table.localRowCount(), table.text("t").dictionary().size());
            assertTrue(world.traffic().bytesReceived() < 1000, world.traffic()::toString);
            return true;
        });
    }
}
