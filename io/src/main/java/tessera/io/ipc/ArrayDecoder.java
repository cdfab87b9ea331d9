package tessera.io.ipc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import tessera.io.binary.Limits;
import tessera.io.binary.Sink;
import tessera.io.ipc.ArrowColumn.Indices;
import tessera.io.ipc.ArrowColumn.Place;
import tessera.io.ipc.ArrowColumn.RunEnds;
import tessera.io.ipc.ValueLayout.Window;

/** Reads one column from batch after batch into one sink, and decodes each dictionary once. */
final class ArrayDecoder {
    /** This many rows of a buffer stay in cache between being read and being converted. */
    private static final int WINDOW = 1 << 15;

    private final ArrowColumn column;
    private final Sink target;
    private List<ArrowBatch> decoded = List.of();
    private Sink dictionary;

    ArrayDecoder(ArrowColumn column, Sink target) {
        this.column = column;
        this.target = target;
        dictionary = target.dictionary(0);
    }

    /** Reads {@code count} rows, from the batch's row {@code first} on, into the sink from its row {@code at} on. */
    void read(ArrowBatch batch, long first, int count, int at) throws IOException {
        read(0, batch, first, count, target, at);
    }

    /** The same for the array within the first {@code depth} of the column's run-end encodings. */
    private void read(int depth, ArrowBatch batch, long first, int count, Sink sink, int at) throws IOException {
        if (depth < column.runs().size()) {
            expandRuns(depth, batch, first, count, sink, at);
            return;
        }
        int step = batch.isCompressed() ? count : WINDOW;
        for (int done = 0, length; done < count; done += length) {
            length = Math.min(step, count - done);
            Window rows = window(batch, column.path(), first + done, length, sink, at + done);
            if (column.dictionary().isPresent()) {
                lookUp(rows, column.dictionary().get());
            } else {
                column.values().read(rows);
            }
            markNulls(rows.nulls(), sink, rows.at());
        }
    }

    private void expandRuns(int depth, ArrowBatch batch, long first, int count, Sink sink, int at) throws IOException {
        RunEnds runs = column.runs().get(depth);
        int width = runs.type().bytes();
        int all = Limits.check(batch.length(runs.ends().node()), Limits.MAX_BLOCK_BYTES / width, "runs");
        ByteBuffer ends = batch.bytes(runs.ends().firstBuffer(batch) + 1, 0, (long) all * width);

        // Each row's run comes first, since reading the values reuses the buffer that holds the ends.
        var runOfRow = new int[count];
        int run = -1;
        double end = 0;
        for (int k = 0; k < count; k++) {
            while ((double) (first + k) >= end) {
                double previous = end;
                if (++run == all || (end = runs.type().get(ends, run * width)) <= previous) {
                    throw new IOException("a column's runs do not cover its rows in order");
                }
            }
            runOfRow[k] = run;
        }
        int used = run + 1 - runOfRow[0];
        Sink values = sink.dictionary(used);
        read(depth + 1, batch, runOfRow[0], used, values, 0);
        for (int k = 0; k < count; k++) {
            sink.copy(at + k, values, runOfRow[k] - runOfRow[0]);
        }
        markNulls(nulls(batch, runs.structs(), first, count), sink, at);
    }

    @SuppressWarnings("ReferenceEquality") // A stream may replace a dictionary, and then gives a new list.
    private void lookUp(Window rows, Indices indices) throws IOException {
        if (rows.nulls().cardinality() == rows.count()) {
            return; // A stream need not have sent the dictionary yet.
        }
        List<ArrowBatch> parts = rows.batch().dictionary(indices.dictionaryId());
        if (parts.isEmpty()) {
            throw new IOException("a dictionary is missing");
        }
        if (parts != decoded) {
            dictionary = decodeDictionary(parts);
            decoded = parts;
        }
        int width = indices.type().bytes();
        ByteBuffer slots = rows.slots(width);
        for (int k = rows.nulls().nextClearBit(0);
                k < rows.count();
                k = rows.nulls().nextClearBit(k + 1)) {
            rows.sink().copy(rows.at() + k, dictionary, (int) indices.type().get(slots, k * width));
        }
    }

    /** The entries of a dictionary of this column, from the batches that hold it. */
    Sink decodeDictionary(List<ArrowBatch> parts) throws IOException {
        long size = parts.stream().mapToLong(ArrowBatch::rows).sum();
        Sink entries = target.dictionary(Limits.check(size, Limits.MAX_ROWS_PER_RANK, "entries in a dictionary"));
        int at = 0;
        for (ArrowBatch part : parts) {
            if (part.rows() > 0) {
                Window rows = window(part, List.of(Place.FIRST), 0, (int) part.rows(), entries, at);
                column.values().read(rows);
                markNulls(rows.nulls(), entries, at);
                at += rows.count();
            }
        }
        return entries;
    }

    private static Window window(ArrowBatch batch, List<Place> path, long first, int count, Sink sink, int at)
            throws IOException {
        int buffer = path.getLast().firstBuffer(batch) + 1;
        return new Window(batch, buffer, first, count, nulls(batch, path, first, count), sink, at);
    }

    /** The rows that are null in any of some arrays. */
    private static BitSet nulls(ArrowBatch batch, List<Place> arrays, long first, int count) throws IOException {
        var nulls = new BitSet();
        for (Place place : arrays) {
            if (batch.length(place.node()) < first + count) {
                throw new IOException("a column is shorter than its batch");
            }
            if (batch.nullCount(place.node()) != 0) {
                BitSet absent = batch.bits(place.firstBuffer(batch), first, count);
                absent.flip(0, count);
                nulls.or(absent);
            }
        }
        return nulls;
    }

    private static void markNulls(BitSet nulls, Sink sink, int at) {
        nulls.stream().forEach(k -> sink.setMissing(at + k));
    }
}
