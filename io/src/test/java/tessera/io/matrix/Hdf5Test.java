package tessera.io.matrix;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static tessera.io.binary.Formats.assertRefused;
import static tessera.io.binary.Formats.content;
import static tessera.io.binary.Formats.fixture;
import static tessera.io.binary.Formats.matrix;
import static tessera.io.binary.SampleTables.columns;

import io.jhdf.HdfFile;
import io.jhdf.api.dataset.ChunkedDataset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Spmd;
import tessera.grid.Grid;
import tessera.io.Matrices;
import tessera.io.ReadOptions;
import tessera.io.Tables;

/** Checksums, links and NetCDF's conventions, in the files of {@code write_hdf5.py}. */
class Hdf5Test {
    private static final double NAN = Double.NaN;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fletcher",
                "shuffle-fletcher",
                "fletcher-shuffle",
                "shuffle-gzip-fletcher",
                "fletcher-shuffle-gzip",
                "gzip-fletcher-shuffle",
                "lzf-fletcher",
                "fletcher-lzf"
            })
    void verifiesChecksumsAnywhereAmongTheFilters(String filters) throws IOException {
        assertArrayEquals(ArraysTest.GRID, matrix(fixture("h5py/filters.h5:/" + filters)));

        byte[] bytes = Files.readAllBytes(fixture("h5py/filters.h5"));
        bytes[middleOfSecondChunk(bytes, filters)] ^= 1;
        Path damaged = Path.of(Files.write(folder.resolve("damaged.h5"), bytes) + ":/" + filters);
        // Where compression comes last, its own decoder may be the first to notice.
        String phrase = filters.matches(".*(gzip|lzf)") ? "damaged" : "/" + filters + " fails its Fletcher checksum";
        assertRefused(world -> Matrices.read(Grid.of(world), damaged), phrase);
        assertRefused(world -> Tables.read(world, damaged), phrase);
    }

    private static int middleOfSecondChunk(byte[] file, String name) {
        try (var hdf = HdfFile.fromBytes(file)) {
            ByteBuffer chunk = ((ChunkedDataset) hdf.getDatasetByPath(name)).getRawChunkBuffer(new int[] {3, 0});
            int length = chunk.remaining();
            return length / 2
                    + IntStream.rangeClosed(0, file.length - length)
                            .filter(at -> ByteBuffer.wrap(file, at, length).equals(chunk))
                            .findFirst()
                            .orElseThrow();
        }
    }

    @Test
    void checksumsAgreeWithHdf5sAtTheirEdges() {
        assertEquals(columns("ones | number | 255 | 255 | 255 | 255"), content(fixture("h5py/filters.h5:/ones")));
        assertEquals(columns("zeros | number | 0 | 0 | 0 | 0"), content(fixture("h5py/filters.h5:/zeros")));
        assertEquals(
                List.of(254 * 3_000_001.0),
                Spmd.local(
                        1,
                        world -> Arrays.stream(Tables.read(world, fixture("h5py/filters.h5:/long"))
                                        .numbers("long"))
                                .sum()));
    }

    @Test
    void followsLinksWithinTheFileOnly() {
        assertEquals(columns("a | number | 1 | 2\nb | number | 3 | 4"), content(fixture("h5py/links.h5:/table")));
        assertRefused(
                world -> Matrices.read(Grid.of(world), fixture("h5py/links.h5:/outside")),
                "link into another file",
                "earliest.h5:/grid/plain");
    }

    /** netCDF4-python gives the same vectors. It garbles the matrix, which is short on two sides. */
    @Test
    void variablesAreAsLongAsTheirUnlimitedDimensions() {
        assertEquals(columns("""
                        byte | number | 7 | <NA> | <NA> | <NA> | <NA>
                        full | number | 1 | 2 | 3 | 4 | 5
                        name | text | a | b | <NA> | <NA> | <NA>
                        never | number | <NA> | <NA> | <NA> | <NA> | <NA>
                        unfilled | number | 8 | <NA> | 9 | <NA> | <NA>
                        """), content(fixture("netcdf/records.nc:/table")));
        assertEquals(
                columns("time | number | 1 | 2 | <NA> | <NA> | <NA>"), content(fixture("netcdf/records.nc:/time")));
        assertArrayEquals(
                new double[][] {{1, NAN, NAN}, {2, NAN, NAN}, {3, NAN, NAN}, {NAN, NAN, NAN}, {NAN, NAN, NAN}},
                matrix(fixture("netcdf/records.nc:/wide")));
        assertEquals(columns("""
                        V1 | number | 1 | 2 | 3 | <NA> | <NA>
                        V2 | number | <NA> | <NA> | <NA> | <NA> | <NA>
                        V3 | number | <NA> | <NA> | <NA> | <NA> | <NA>
                        """), content(fixture("netcdf/records.nc:/wide")));
    }

    @Test
    void attributesMayBeText() {
        assertEquals(columns("""
                        list | number | <NA> | 1 | <NA>
                        packed | number | <NA> | 15 | <NA>
                        range | number | <NA> | 50 | <NA>
                        single | number | <NA> | 1 | <NA>
                        strings | number | <NA> | 0 | <NA>
                        words | number | 1 | 2 | 3
                        """), content(fixture("netcdf/attributes.nc:/text")));
        assertRefused(
                world -> Tables.read(world, fixture("netcdf/attributes.nc:/comma")),
                "missing_value of /comma/x is the text '-999,9'");
        assertEquals(
                columns("y | number | 4 | 5 | 6"),
                content(world -> Tables.read(
                        world,
                        fixture("netcdf/attributes.nc:/comma"),
                        ReadOptions.DEFAULTS.withColumns(List.of("y")))));
        assertRefused(world -> Tables.read(world, fixture("netcdf/attributes.nc:/prose")), "'above 0'", "two numbers");
    }

    @Test
    void integersOf64BitsAreComparedExactly() {
        assertEquals(columns("""
                        default | integer | -9223372036854775808 | <NA> | -9223372036854775805
                        fill | integer | 4611686018427387903 | <NA> | 4611686018427387905
                        range | integer | <NA> | 1152921504606846976 | <NA>
                        spelled | integer | 9007199254740992 | <NA> | 9007199254740994
                        unsigned | text | 18446744073709551613 | <NA> | 18446744073709551615
                        """), content(fixture("netcdf/attributes.nc:/wide")));
        Path matrix = fixture("netcdf/attributes.nc:/matrix");
        assertArrayEquals(new double[][] {{NAN, 0x1p62}, {1, NAN}, {0x1p62, 2}}, matrix(matrix));
        assertEquals(
                columns("V1 | integer | <NA> | 1 | 4611686018427387903\nV2 | integer | 4611686018427387905 | <NA> | 2"),
                content(matrix));
    }

    @Test
    void filesAreStackedOnlyInTheSameUnits() {
        Path months = fixture("netcdf/month-*.nc");
        assertRefused(world -> Tables.read(world, months), "Column 'time'", "2024-01-01", "2024-02-01", "month-2.nc");
        assertEquals(
                columns("rain | number | 1 | 0 | 2 | 0"),
                content(world -> Tables.read(world, months, ReadOptions.DEFAULTS.withColumns(List.of("rain")))));
    }
}
