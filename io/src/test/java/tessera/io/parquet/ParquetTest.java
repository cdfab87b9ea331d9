package tessera.io.parquet;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.io.binary.Formats.assertRefused;
import static tessera.io.binary.Formats.content;
import static tessera.io.binary.Formats.fixture;

import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.comm.Spmd;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.io.binary.SampleTables;
import tessera.table.Table;

class ParquetTest {
    @TempDir
    Path folder;

    @Test
    void readsSparksFolders() {
        assertEquals(SampleTables.typed(), content(fixture("spark/typed")));
        assertEquals(SampleTables.columns("""
                        y | number | 2 | 0 | 1 | 3
                        year | number | 2023 | 2023 | 2024 | 2024
                        site | text | <NA> | a/b=c | a/b=c | a/b=c
                        """), content(fixture("spark/partitioned")));
    }

    @Test
    void readsIdentifiersAndAFileWithNoRows() {
        assertEquals(
                SampleTables.columns("key | text | 00000000-0000-0000-0000-0000000000ff"),
                content(fixture("pyarrow/uuid.parquet")));
        assertEquals(List.of("date"), content(fixture("pyarrow/empty.parquet")).get("day"));
    }

    @Test
    void plainDoublesComeBackFromAnyPageAndTheirChecksumsCount() throws IOException {
        double[] values = new Random(3).doubles(50_001).toArray();
        Path file = folder.resolve("t.parquet");
        Spmd.local(1, world -> {
            Tables.write(Table.builder(world).numbers("x", values).build(), file);
            return true;
        });
        List<double[]> parts = Spmd.local(3, world -> Tables.read(world, file).numbers("x"));
        assertArrayEquals(values, parts.stream().flatMapToDouble(Arrays::stream).toArray());

        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);
        assertRefused(world -> Tables.read(world, file), "checksum is wrong");
    }

    @Test
    void optionsForCsvAreRefusedUnlessTheyServeSeveralFormats() {
        Path file = fixture("pyarrow/uuid.parquet");
        ReadOptions options = ReadOptions.DEFAULTS.withSkipLines("1");
        assertRefused(world -> Tables.read(world, file, options), "lines to skip", "read as parquet");
        assertEquals(content(file), content(world -> Tables.read(world, file, options.withMixedFormats())));
    }

    @Test
    void numbersThatRepeatGoIntoADictionaryHoweverLateTheyStartTo() throws IOException {
        int rows = 150_001;
        double[] rounded = new Random(4)
                .ints(rows, -20_000, 20_000)
                .mapToDouble(k -> k == 0 ? -0.0 : k / 1e4)
                .toArray();
        double[] gappy = IntStream.range(0, rows)
                .mapToDouble(row -> row % 7 == 0 || row / 30_000 == 1 ? Double.NaN : 2.5)
                .toArray();
        Path file = folder.resolve("t.parquet");
        Spmd.local(1, world -> {
            Tables.write(
                    Table.builder(world)
                            .numbers("x", rounded)
                            .numbers("y", gappy)
                            .build(),
                    file);
            return true;
        });
        assertTrue(Files.size(file) < 4L * rows, () -> "Plain values would take 5.4 bytes each.");
        Spmd.local(3, world -> {
            Table read = Tables.read(world, file).collect();
            assertArrayEquals(rounded, read.numbers("x"));
            assertArrayEquals(gappy, read.numbers("y"));
            return true;
        });
    }

    @Test
    void namesACodecThatItLacks() {
        assertRefused(world -> Tables.read(world, fixture("pyarrow/brotli.parquet")), "BROTLI", "snappy");
    }

    @Test
    void refusesAFooterThatClaimsTooMuch() throws IOException {
        Path vast = withRows(1L << 39);
        assertRefused(world -> Tables.read(world, vast), "a rank would get 183,251,937,963 rows");
        Path impossible = withRows(Long.MAX_VALUE);
        assertRefused(world -> Tables.read(world, impossible), "the limit is");
        Path wrong = withRows(4);
        assertRefused(world -> Tables.read(world, wrong), "damaged", "does not fit its row group");
    }

    @Test
    void aFooterThatCountsNoRowsGivesWayToItsRowGroups() throws IOException {
        assertEquals(SampleTables.typed(), content(withTotal(0)));
        Path wrong = withTotal(4);
        assertRefused(world -> Tables.read(world, wrong), "do not add up");
    }

    private Path withTotal(long rows) throws IOException {
        return withFooter(old -> new FileMetaData(
                old.version(),
                old.schema(),
                rows,
                old.rowGroups(),
                old.keyValueMetadata(),
                old.createdBy(),
                old.columnOrders()));
    }

    private Path withRows(long rows) throws IOException {
        return withFooter(old -> {
            RowGroup group = old.rowGroups().getFirst();
            return Footers.withRowGroups(old, List.of(new RowGroup(group.columns(), group.totalByteSize(), rows)));
        });
    }

    private Path withFooter(UnaryOperator<FileMetaData> change) throws IOException {
        byte[] bytes = Files.readAllBytes(fixture("pyarrow/typed-none.parquet"));
        Path file = Files.write(folder.resolve("t.parquet"), bytes);
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
            Footers.write(Hardwood.encodeFooter(change.apply(Footers.of(ByteBuffer.wrap(bytes)))), out);
        }
        return file;
    }
}
