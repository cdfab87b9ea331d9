package tessera.io.matrix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.io.binary.Formats.assertRefused;
import static tessera.io.binary.Formats.content;
import static tessera.io.binary.Formats.fixture;
import static tessera.io.binary.Formats.matrix;
import static tessera.io.binary.SampleTables.columns;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.grid.Grid;
import tessera.io.Matrices;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.io.binary.Formats;

/** Files that NumPy, SciPy, h5py and ncgen wrote. */
class ArraysTest {
    private static final double NAN = Double.NaN;
    static final double[][] GRID = IntStream.range(0, 7)
            .mapToObj(i ->
                    IntStream.range(0, 5).mapToDouble(j -> 3 * (5 * i + j) - 10).toArray())
            .toArray(double[][]::new);

    @TempDir
    Path folder;

    @Test
    void readsEveryTypeAndOrderOfNumpy() throws IOException {
        int forms = 0;
        try (var files = Files.newDirectoryStream(fixture("numpy"), "grid-*")) {
            for (Path file : files) {
                assertIsGrid(file);
                forms++;
            }
        }
        assertEquals(12, forms);
        for (int bytes : new int[] {1, 2, 4, 8}) {
            assertArrayEquals(
                    new double[][] {{Math.pow(256, bytes) - 1}, {1}}, matrix(fixture("numpy/u" + bytes + ".npy")));
        }
        assertEquals(columns("V1 | text | 18446744073709551615 | 1"), content(fixture("numpy/u8.npy")));
        assertEquals(columns("V1 | logical | TRUE\nV2 | logical | FALSE"), content(fixture("numpy/bool.npy")));
        assertArrayEquals(new double[][] {{2.5}}, matrix(fixture("numpy/scalar.npy")));
    }

    @Test
    void saysWhyAnNpyFileIsNoMatrix() throws IOException {
        assertFault(fixture("numpy/cube.npy"), "3 dimensions [2, 3, 1]");
        assertFault(fixture("numpy/complex.npy"), "'<c16'");
        assertFault(fixture("numpy/objects.npy"), "'|O'");
        assertFault(fixture("numpy/records.npy"), "named fields");
        String grid = Files.readString(fixture("numpy/grid-f8.npy"), ISO_8859_1);
        assertFault(npy(grid.substring(0, grid.length() - 1)), "7 x 5", "280 bytes, but 279", "cut short");
        assertFault(npy(grid + grid), "several arrays");
        assertFault(
                npy(grid.replace("(7, 5), }" + " ".repeat(22), "(999999999999, 999999999999), }")), "999,999,999,999");
        assertFault(npy(grid.replace("(7, 5), }" + " ".repeat(24), "(7, " + "9".repeat(25) + "), }")), "the limit is");
        assertFault(npy(grid.replace("(7, 5)", "(-7,5)")), "header is damaged");
        assertFault(npy("1,2\n3,4\n"), "numpy.save");
    }

    @ParameterizedTest
    @ValueSource(strings = {"earliest", "latest"})
    void readsHdf5DataSetsInEveryLayout(String version) {
        String file = "h5py/" + version + ".h5:";
        for (String member : List.of(
                "/grid/plain",
                "grid/big",
                "/link",
                "/grid/gzip",
                "/grid/lzf",
                "/grid/growing",
                "/grid/widening",
                "/grid/bounded",
                "/grid/unbounded")) {
            assertIsGrid(fixture(file + member));
        }
        assertArrayEquals(
                new double[][] {{-1, -1, -1, -1}, {-1, -1, -1, -1}, {5, 5, -1, -1}, {5, 5, -1, -1}},
                matrix(fixture(file + "/holes")));
        assertArrayEquals(new double[][] {{9}, {9}}, matrix(fixture(file + "/unwritten")));
        assertArrayEquals(new double[][] {{0}, {0}}, matrix(fixture(file + "/unwritten-chunks")));
        assertArrayEquals(new double[][] {{1.5}, {NAN}, {3}}, matrix(fixture(file + "/table/y")));
        assertEquals(columns("""
                        id | integer | 9007199254740993 | 2 | 3
                        ok | logical | TRUE | FALSE | TRUE
                        site | text | café | <NA> | west
                        y | number | 1.5 | <NA> | 3
                        """), content(fixture(file + "/table")));
        assertEquals(
                columns("y | number | 1.5 | 2.5\nn | number | 7 | -8\nsite | text | é | west"),
                content(fixture(file + "/records")));
    }

    @Test
    void neverMisplacesTheChunksAfterAGap() {
        assertArrayEquals(
                IntStream.range(0, 40)
                        .mapToObj(i -> new double[] {i == 6 ? 0 : 1})
                        .toArray(),
                matrix(fixture("h5py/earliest.h5:/gap")));
        assertFault(fixture("h5py/latest.h5:/gap"), "only partly written", "h5repack");
    }

    @Test
    void findsTheOnlyDataSetOrListsTheChoices() {
        assertIsGrid(fixture("h5py/one.h5"));
        assertFault(fixture("h5py/latest.h5"), "not one matrix or table", "latest.h5:/cube", "/grid/big (7 x 5)");
        assertFault(fixture("h5py/one.h5:/x"), "nothing named '/x'", "/deep/x (7 x 5)");
        assertFault(fixture("h5py/latest.h5:/cube"), "/cube (2 x 3 x 1) has 3 dimensions");
        assertFault(fixture("h5py/latest.h5:/vast"), "1073741824 x 1073741824");
        assertFault(fixture("h5py/none.h5:/x"), "none.h5", "no such file");
    }

    @Test
    void followsNetCdfsFillValuesAndScaleFactors() {
        double[][] kelvin = {{270.25, NAN, 268}, {NAN, NAN, 520}};
        assertArrayEquals(kelvin, matrix(fixture("netcdf/packed.nc:/temperature")));
        assertArrayEquals(kelvin, matrix(fixture("netcdf/packed.nc")));
        assertEquals(
                List.of("number", "268", "520"),
                content(fixture("netcdf/packed.nc")).get("V3"));
        assertEquals(columns("""
                        count | number | <NA> | 4 | 5
                        depth | number | 0.5 | <NA> | 2
                        quality | number | 254 | <NA> | 3
                        site | text | east | café | <NA>
                        """), content(fixture("netcdf/observations.nc")));
        assertEquals(columns("air | number | 262 | 287 | <NA>"), content(fixture("netcdf/reanalysis.nc")));
    }

    @Test
    void saysWhyAnHdf5FileCannotBeRead() throws IOException {
        byte[] bytes = Files.readAllBytes(fixture("h5py/one.h5"));
        assertFault(Files.write(folder.resolve("cut.h5"), Arrays.copyOf(bytes, bytes.length - 1)), "cut short");
        assertFault(Files.writeString(folder.resolve("old.nc"), "CDF\1 and so on"), "classic NetCDF", "nccopy");
        assertFault(Files.writeString(folder.resolve("text.h5"), "1,2\n3,4\n".repeat(9)), "not an HDF5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"numpy/grid-i1.npy", "h5py/one.h5", "netcdf/observations.nc"})
    void survivesMutations(String name) throws IOException {
        Path mutant = folder.resolve(fixture(name).getFileName());
        int cases = Integer.getInteger("tessera.fuzz", 200);
        int refused = Formats.fuzz(fixture(name), mutant, cases, world -> Tables.read(world, mutant));
        assertTrue(refused > cases / 8 && refused < cases, () -> refused + " refused");
    }

    private Path npy(String bytes) throws IOException {
        return Files.writeString(folder.resolve("a.npy"), bytes, ISO_8859_1);
    }

    private static void assertIsGrid(Path file) {
        assertArrayEquals(GRID, matrix(file), file.toString());
        assertEquals(
                columns("V2 | number | -7 | 8 | 23 | 38 | 53 | 68 | 83\nV5 | number | 2 | 17 | 32 | 47 | 62 | 77 | 92"),
                content(world -> Tables.read(world, file, ReadOptions.DEFAULTS.withColumns(List.of("V5", "V2")))),
                file.toString());
    }

    private static void assertFault(Path file, String... phrases) {
        assertRefused(world -> Matrices.read(Grid.of(world), file), phrases);
    }
}
