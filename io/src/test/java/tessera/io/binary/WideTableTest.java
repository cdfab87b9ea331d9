package tessera.io.binary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.io.Tables;
import tessera.table.Table;

/** A small table of very many columns needs little memory to write, on one rank or on several that share a heap. */
class WideTableTest {
    private static final int COLUMNS = 10_000;
    private static final int ROWS = 15;
    private static final int[] RANKS = {1, 7};

    @Test
    void fitsASmallHeap(@TempDir Path folder) throws Exception {
        Process writer = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-Xmx200m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WideTableTest.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        String printed = new String(writer.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, writer.waitFor(), printed);
        var expected = Spmd.local(1, world -> Formats.content(table(world)));
        for (String name : new String[] {"1.parquet", "7.parquet", "1.arrow", "7.arrow"}) {
            assertEquals(expected, Spmd.local(1, world -> Formats.content(Tables.read(world, folder.resolve(name)))));
        }
    }

    public static void main(String[] folder) {
        for (int ranks : RANKS) {
            Formats.write(ranks, WideTableTest::table, Path.of(folder[0], ranks + ".parquet"));
            Formats.write(ranks, WideTableTest::table, Path.of(folder[0], ranks + ".arrow"));
        }
    }

    private static Table table(Communicator world) {
        var random = new Random(1);
        Table.Builder table = Table.builder(world);
        for (int j = 0; j < COLUMNS; j++) {
            if (j % 10 == 0) {
                table.text(
                        "t" + j, IntStream.range(0, ROWS).mapToObj(i -> "w" + i).toArray(String[]::new));
            } else {
                table.numbers("x" + j, random.doubles(ROWS).toArray());
            }
        }
        return table.deal();
    }
}
