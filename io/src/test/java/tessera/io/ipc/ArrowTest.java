package tessera.io.ipc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.io.binary.Formats.assertRefused;
import static tessera.io.binary.Formats.content;
import static tessera.io.binary.Formats.fixture;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.io.Tables;
import tessera.io.arrow.ArrowStreamReader;
import tessera.io.arrow.ArrowStreamWriter;
import tessera.io.arrow.ArrowTables;
import tessera.io.binary.SampleTables;
import tessera.table.Column;
import tessera.table.Table;

class ArrowTest {
    private final BufferAllocator allocator = new RootAllocator();

    @TempDir
    Path folder;

    /** Closing throws if a buffer has leaked. */
    @AfterEach
    void closeAllocator() {
        allocator.close();
    }

    @Test
    void followsDictionariesThatGrowOrAreReplaced() {
        assertEquals(
                SampleTables.columns("site | text levels a, b, c, z | a | b | c | <NA> | a | z | <NA>"),
                content(fixture("pyarrow/deltas.arrows")));
    }

    @Test
    void expandsRunsOfAnyType() {
        assertEquals(
                SampleTables.columns("""
                        x | number | 1.5 | 1.5 | 1.5 | <NA> | 2.5 | 2.5 | 2.5 | 2.5 | 2.5
                        site | text | a | b | b | b | b | b | b | b | b
                        dose | text levels low, high | high | high | high | high | high | low | low | low | low
                        point.u | integer | <NA> | <NA>""" + " | 9007199254740993".repeat(7) + """

                        box.ok | logical | TRUE | TRUE | TRUE | TRUE | TRUE | TRUE | TRUE | <NA> | TRUE
                        n | number | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8
                        """),
                content(fixture("pyarrow/runs.feather")));
    }

    @Test
    void vectorsKeepLevelsAndNanoseconds() {
        for (String name : List.of("pyarrow/factors.feather", "pyarrow/times.feather")) {
            var expected = content(fixture(name));
            assertEquals(expected, content(world -> {
                try (var levels = new MapDictionaryProvider();
                        VectorSchemaRoot all =
                                ArrowTables.collect(Tables.read(world, fixture(name)), 0, allocator, levels)) {
                    return ArrowTables.distribute(world, 0, List.of(all), levels);
                }
            }));
            assertEquals(expected, content(world -> {
                try (var levels = new MapDictionaryProvider();
                        VectorSchemaRoot mine =
                                ArrowTables.toLocal(Tables.read(world, fixture(name)), allocator, levels)) {
                    return ArrowTables.fromLocal(world, List.of(mine), levels);
                }
            }));
        }
    }

    @Test
    void wholeDecimalsPastALongKeepTheirDigits() {
        List<String> ids = List.of("9007199254740993", "-123456789012345678901234567890", "7", "18446744073709551616");
        try (var vector = new DecimalVector("id", allocator, 38, 0)) {
            for (int row = 0; row < ids.size(); row++) {
                vector.setSafe(row, new BigDecimal(ids.get(row)));
            }
            vector.setValueCount(ids.size() + 1);
            assertEquals(
                    SampleTables.columns("id | text | " + String.join(" | ", ids) + " | <NA>"),
                    content(world -> ArrowTables.distribute(world, 0, List.of(VectorSchemaRoot.of(vector)))));
        }
    }

    @Test
    void namesOldFeatherAndJoinedStreams() throws IOException {
        Path old = Files.writeString(folder.resolve("old.feather"), "FEA1 and so on");
        assertRefused(world -> Tables.read(world, old), "version 1");
        byte[] stream = Files.readAllBytes(fixture("pyarrow/deltas.arrows"));
        Path two = Files.write(
                folder.resolve("two.arrows"),
                ByteBuffer.allocate(2 * stream.length).put(stream).put(stream).array());
        assertRefused(world -> Tables.read(world, two), "goes on after the end");
    }

    @Test
    void arrowsOwnReaderUnderstandsOurFiles() throws IOException {
        Path file = folder.resolve("t.arrow");
        Spmd.local(1, world -> {
            Tables.write(SampleTables.everyType(world), file);
            return true;
        });
        try (var reader = new ArrowFileReader(Files.newByteChannel(file), allocator)) {
            assertTrue(reader.loadNextBatch());
            VectorSchemaRoot batch = reader.getVectorSchemaRoot();
            assertEquals("[-0.0, 1, 12345, true, =1+1, -719162, -1500000, 1000000000, 0, null]", row(batch, 0));
            assertEquals("[4.9E-324, null, null, null, , null, null, null, null, null]", row(batch, 2));
            assertEquals("00501", batch.getVector("zip").getObject(3).toString());
            assertEquals(
                    content(SampleTables::everyType),
                    content(world -> ArrowTables.distribute(world, 0, List.of(batch))));
        }
    }

    @Test
    void batchesGoToATableAndBack() {
        var expected = content(SampleTables::everyType);
        assertEquals(expected, content(world -> {
            int root = world.size() - 1;
            try (VectorSchemaRoot all = ArrowTables.collect(SampleTables.everyType(world), root, allocator)) {
                assertEquals(world.rank() == root ? 5 : 0, all.getRowCount());
                return ArrowTables.distribute(world, root, world.rank() == root ? List.of(all) : List.of());
            }
        }));
        assertEquals(expected, content(world -> {
            try (VectorSchemaRoot mine = ArrowTables.toLocal(SampleTables.everyType(world), allocator)) {
                return ArrowTables.fromLocal(world, List.of(mine));
            }
        }));
    }

    @Test
    void takesDictionariesViewsAndSeveralBatches() throws IOException {
        try (var text = new ViewVarCharVector("t", allocator);
                var numbers = new Float8Vector("x", allocator)) {
            text.setSafe(0, "longer than twelve bytes".getBytes(UTF_8));
            numbers.setSafe(1, 2.5);
            VectorSchemaRoot batch = VectorSchemaRoot.of(text, numbers);
            batch.setRowCount(2);
            assertEquals(
                    SampleTables.columns(
                            "t | text | longer than twelve bytes | <NA> | longer than twelve bytes | <NA>\n"
                                    + "x | number | <NA> | 2.5 | <NA> | 2.5"),
                    content(world -> ArrowTables.distribute(world, 0, List.of(batch, batch))));
            assertRefused(
                    world -> ArrowTables.distribute(world, 0, List.of(batch, VectorSchemaRoot.of(text))),
                    "different schemas");
            assertRefused(world -> ArrowTables.distribute(world, 3, List.of(batch)), "no rank 3");
            assertRefused(
                    world -> ArrowTables.fromLocal(world, world.rank() == 1 ? List.of() : List.of(batch)), "of rank 1");
        }
        try (var in = Files.newInputStream(fixture("pyarrow/deltas.arrows"));
                var reader = new org.apache.arrow.vector.ipc.ArrowStreamReader(in, allocator)) {
            assertTrue(reader.loadNextBatch());
            List<VectorSchemaRoot> batches = List.of(reader.getVectorSchemaRoot());
            assertEquals(
                    SampleTables.columns("site | text levels a, b | a | b"),
                    content(world -> ArrowTables.distribute(world, 0, batches, reader)));
            assertRefused(world -> ArrowTables.distribute(world, 0, batches), "dictionary is missing");
        }
    }

    @Test
    void aFullAllocatorIsAnErrorOnAllRanks() {
        try (BufferAllocator small = allocator.newChildAllocator("small", 0, 100)) {
            assertRefused(world -> ArrowTables.collect(SampleTables.everyType(world), 1, small), "no room");
        }
    }

    @Test
    void streamsABatchAtATime() throws IOException {
        Table table = Spmd.local(1, SampleTables::everyType).getFirst();
        var out = new ByteArrayOutputStream();
        var writer = new ArrowStreamWriter(out, table.names(), table.columns());
        writer.start();
        writer.write(table.columns());
        writer.write(
                table.columns().stream().map(column -> column.take(new int[0])).toList());
        byte[] unfinished = out.toByteArray();
        writer.finish();

        var reader = new ArrowStreamReader(new ByteArrayInputStream(out.toByteArray()), "the pipe");
        assertEquals(table.names(), reader.names());
        assertEquals(
                content(SampleTables::everyType),
                content(tableOf(reader.names(), reader.next().orElseThrow())));
        assertEquals(0, reader.next().orElseThrow().getFirst().size());
        assertEquals(Optional.empty(), reader.next());

        var cut = new ArrowStreamReader(new ByteArrayInputStream(unfinished), "the pipe");
        assertEquals(5, cut.next().orElseThrow().getFirst().size());
        assertTrue(cut.next().isPresent());
        assertTrue(assertThrows(TesseraException.class, cut::next).getMessage().contains("the pipe: it ends early"));
    }

    @Test
    void lz4GivesBackWhatWasPackedAndNeverOverruns() throws IOException {
        var random = new Random(7);
        var room = new BufferCodec.Scratch();
        int refused = 0;
        for (int trial = 0; trial < 300; trial++) {
            var plain = new byte[1 + random.nextInt(trial % 30 == 0 ? 200_000 : 2000)];
            int period = 1 + random.nextInt(300);
            for (int i = 0; i < plain.length; i++) {
                plain[i] = i < period || trial % 7 == 0 || random.nextInt(400) == 0
                        ? (byte) random.nextInt()
                        : plain[i - period];
            }
            byte[] packed = BufferCodec.LZ4.compress(plain);
            assertEquals(
                    ByteBuffer.wrap(plain), BufferCodec.LZ4.decompress(ByteBuffer.wrap(packed), plain.length, room));
            packed[random.nextInt(Math.min(packed.length, 20))] = (byte) random.nextInt();
            try {
                assertEquals(
                        plain.length,
                        BufferCodec.LZ4
                                .decompress(ByteBuffer.wrap(packed), plain.length, room)
                                .remaining());
            } catch (IOException | IndexOutOfBoundsException | ArithmeticException _) {
                refused++;
            }
        }
        assertTrue(refused > 100, refused + " refused");
        assertThrows(
                IOException.class,
                () -> BufferCodec.ZSTD.decompress(ByteBuffer.allocate(20), Integer.MAX_VALUE - 64, room));
    }

    private static String row(VectorSchemaRoot batch, int row) {
        return batch.getFieldVectors().stream()
                .map(vector -> String.valueOf(vector.getObject(row)))
                .toList()
                .toString();
    }

    private static Function<Communicator, Table> tableOf(List<String> names, List<Column> columns) {
        return world -> {
            Table.Builder table = Table.builder(world);
            names.forEach(name -> table.add(name, columns.get(names.indexOf(name))));
            return table.deal();
        };
    }
}
