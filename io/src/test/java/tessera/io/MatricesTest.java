package tessera.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.io.binary.Formats.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Spmd;
import tessera.dmat.DdMatrix;
import tessera.dmat.EntryFunction;
import tessera.dmat.LocalPart;
import tessera.grid.Grid;
import tessera.io.binary.Formats;

class MatricesTest {
    private static final double[] AWKWARD = {
        -0.0, Double.MIN_VALUE, -Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY, 0.1 + 0.2, 1e23
    };

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"npy", "mtx", "mtx.gz", "csv", "parquet", "arrow"})
    void everyFormatGivesTheMatrixBack(String extension) {
        Path file = folder.resolve("a." + extension);
        EntryFunction entries = (i, j) -> (i + j) % 3 == 0 ? AWKWARD[(int) (i + 2 * j) % 7] : Math.sin(i - 7.5 * j);
        for (int[] shape : new int[][] {{13, 17}, {1, 1}, {70, 2}, {2, 40}}) {
            save(file, 2, 3, shape[0], shape[1], entries);
            for (int ranks : Formats.RANKS) {
                assertLoads(file, ranks, shape[0], shape[1], entries);
            }
        }
    }

    @Test
    void aCheckpointKeepsEveryBitOnAnyLayout() throws IOException {
        // Quiet NaNs with payloads, and more entries than one panel holds, in lines both shorter and longer than it.
        EntryFunction entries = (i, j) -> Double.longBitsToDouble((i * 31 + j) * 0x9E3779B97F4A7C15L | 1L << 51);
        Path file = folder.resolve("state.npy");
        for (int[] shape : new int[][] {{1300, 900}, {2, 1_100_003}, {0, 5}, {5, 0}}) {
            save(file, 1, 2, shape[0], shape[1], entries);
            save(folder.resolve("other.npy"), 3, 1, shape[0], shape[1], entries);
            assertEquals(-1, Files.mismatch(file, folder.resolve("other.npy")));
            assertLoads(file, 2, shape[0], shape[1], entries);
            assertLoads(file, 7, shape[0], shape[1], entries);
        }
    }

    @Test
    void noRankReceivesMoreThanItsShare() {
        int side = 300;
        for (String name : List.of("a.npy", "a.mtx")) {
            Spmd.local(4, world -> {
                var grid = Grid.of(world, 2, 2, 10);
                Matrices.write(DdMatrix.normal(grid, side, side, 1), folder.resolve(name));
                Matrices.read(grid, folder.resolve(name));
                // A quarter of the entries each way, at 8 bytes when written and up to 24 when read.
                assertTrue(world.traffic().bytesReceived() < 32 * side * side / 4, name);
                return true;
            });
        }
    }

    @Test
    void columnNamesAreKeptAndRowNamesDropped() throws IOException {
        Path file = Files.writeString(folder.resolve("r.csv"), "\"\",\"a\",\"b\"\n\"x\",1,TRUE\n\"y\",NA,FALSE\n");
        assertArrayEquals(new double[][] {{1, 1}, {Double.NaN, 0}}, Formats.matrix(file));
        Spmd.local(3, world -> {
            DdMatrix matrix = Matrices.read(Grid.of(world), file);
            assertEquals(List.of("a", "b"), matrix.colnames());
            Matrices.write(matrix, folder.resolve("out.csv"));
            Tables.write(Tables.read(world, file, ReadOptions.DEFAULTS.withRowNames()), folder.resolve("out.npy"));
            DdMatrix second = Matrices.read(
                    Grid.of(world), folder.resolve("out.npy"), ReadOptions.DEFAULTS.withColumns(List.of("V2")));
            assertArrayEquals(new double[][] {{1}, {0}}, second.toEjml().toArray2());
            return true;
        });
        assertEquals("a,b", Files.readAllLines(folder.resolve("out.csv")).getFirst());
        assertEquals(
                Map.of("V1", List.of("number", "1", "<NA>"), "V2", List.of("number", "1", "0")),
                Formats.content(folder.resolve("out.npy")));
    }

    @Test
    void textIsRefusedWithItsPlace() throws IOException {
        Path file = Files.writeString(folder.resolve("t.csv"), "a,b\n1,2\n3,oops\n5,6\n");
        assertRefused(world -> Matrices.read(Grid.of(world), file), "column 'b'", "'oops' at line 3");
        assertRefused(world -> Tables.write(Tables.read(world, file), folder.resolve("t.npy")), "column 'b'");
        assertFalse(Files.exists(folder.resolve("t.npy")));
        assertRefused(world -> Matrices.read(Grid.of(world), folder.resolve("none.npy")), "no such file");
    }

    private static void save(Path file, int gridRows, int gridCols, int rows, int cols, EntryFunction entries) {
        Spmd.local(gridRows * gridCols, world -> {
            Matrices.write(DdMatrix.of(Grid.of(world, gridRows, gridCols, 3), rows, cols, entries), file);
            return true;
        });
    }

    private static void assertLoads(Path file, int ranks, long rows, long cols, EntryFunction entries) {
        Spmd.local(ranks, world -> {
            DdMatrix matrix = Matrices.read(Grid.of(world, 1, ranks, 5), file);
            assertEquals(List.of(rows, cols), List.of(matrix.getNumRows(), matrix.getNumCols()));
            assertEquals(List.of(), matrix.colnames());
            LocalPart part = matrix.local();
            for (int j = 0; j < part.cols(); j++) {
                for (int i = 0; i < part.rows(); i++) {
                    assertEquals(
                            Double.doubleToRawLongBits(entries.at(part.globalRow(i), part.globalCol(j))),
                            Double.doubleToRawLongBits(part.get(i, j)));
                }
            }
            return true;
        });
    }
}
