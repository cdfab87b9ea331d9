package tessera.io.ipc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import tessera.comm.Communicator;
import tessera.comm.text.Phase;
import tessera.io.Input;
import tessera.io.Output;
import tessera.io.ReadOptions;
import tessera.io.TableFormat;
import tessera.io.WriteOptions;
import tessera.io.binary.ParallelReader;
import tessera.io.binary.StoredColumn;
import tessera.io.ipc.MetadataEncoder.Extent;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.store.PieceSize;

/**
 * Arrow's IPC format, which is also Feather's version 2. Either form is read under any extension. {@code .arrows} is written
 * as a stream, and the others as a file with an index. Every rank encodes and writes its own batches.
 */
public final class ArrowFormat implements TableFormat {
    private static final String STREAM = "arrows";
    private static final int BATCH_BYTES = 16 << 20;

    @Override
    public List<String> extensions() {
        return List.of("arrow", "feather", "ipc", STREAM);
    }

    @Override
    public List<String> compressions() {
        return List.of("none", "lz4", "zstd");
    }

    @Override
    public Table read(Communicator world, List<Input> files, ReadOptions options) {
        return new ParallelReader(BatchSequence.ARROW, IpcFile::open).read(world, files, options);
    }

    @Override
    public void write(Table table, Output output, WriteOptions options) {
        Communicator world = table.communicator();
        boolean indexed = !options.format().equals(Optional.of(STREAM));
        Optional<BufferCodec> codec = options.compression()
                .filter(name -> !name.equals("none"))
                .map(name -> BufferCodec.valueOf(name.toUpperCase(Locale.ROOT)));
        List<StoredColumn> schema = StoredColumn.of(table);

        var dictionaries = new ArrayList<Extent>();
        output.append(onRoot(world, out -> {
            out.write(Arrays.copyOf(IpcFile.MAGIC.getBytes(US_ASCII), indexed ? Long.BYTES : 0));
            var writer = new IpcWriter(out, schema, codec);
            writer.start();
            writer.dictionaries().forEach(extent -> dictionaries.add(extent.movedBy(Long.BYTES)));
        }));
        var mine = new ArrayList<Extent>();
        long start = output.append(out -> {
            var writer = new IpcWriter(out, schema, codec);
            long batchBytes = Math.min(BATCH_BYTES, PieceSize.bytes(world));
            Pieces<Table> pieces = table.pieces();
            for (int k = 0; k < pieces.count(); k++) {
                Table piece = pieces.get(k);
                for (int from = 0, to; from < piece.localRowCount(); from = to) {
                    to = StoredColumn.endOfBatch(piece.columns(), from, piece.localRowCount(), batchBytes);
                    mine.add(writer.write(piece.columns(), from, to));
                    Phase.advance(Phase.Counted.VALUES, (long) (to - from) * schema.size());
                }
            }
        });
        List<Extent> batches = gather(world, mine, start);
        output.append(onRoot(world, out -> {
            new IpcWriter(out, schema).finish();
            if (indexed) {
                writeFooter(MetadataEncoder.footer(schema, dictionaries, batches), out);
            }
        }));
    }

    private static Output.Part onRoot(Communicator world, Output.Part part) {
        return world.rank() == 0 ? part : _ -> {};
    }

    /** On rank 0, where all ranks' batches are in the file. */
    private static List<Extent> gather(Communicator world, List<Extent> mine, long start) {
        long[] numbers = mine.stream()
                .flatMapToLong(
                        batch -> LongStream.of(start + batch.position(), batch.metadataLength(), batch.bodyLength()))
                .toArray();
        long[] all = world.combine(
                        numbers,
                        (left, right) -> LongStream.concat(LongStream.of(left), LongStream.of(right))
                                .toArray(),
                        0)
                .orElse(new long[0]);
        return IntStream.range(0, all.length / 3)
                .mapToObj(k -> new Extent(all[3 * k], all[3 * k + 1], all[3 * k + 2]))
                .toList();
    }

    private static void writeFooter(byte[] footer, OutputStream out) throws IOException {
        out.write(footer);
        out.write(IpcWriter.littleEndian(Integer.BYTES).putInt(footer.length).array());
        out.write(IpcFile.MAGIC.getBytes(US_ASCII));
    }
}
