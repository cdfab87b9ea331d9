package tessera.io.arrow;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import tessera.io.arrow.ValueLayout.Window;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.Limits;
import tessera.io.binary.Scalar;
import tessera.io.binary.Sink;

/**
 * A column of a table, and the way to it in a record batch.
 *
 * @param path the structs that hold the array, and then the array itself
 */
record ArrowColumn(DeclaredColumn field, List<Place> path, ValueLayout values, Optional<Encoding> encoding) {
    /** An array's place in a batch: how many arrays, fixed buffers and arrays of views come before it. */
    record Place(int node, int buffers, int views) {
        static final Place FIRST = new Place(0, 0, 0);

        int firstBuffer(ArrowBatch batch) {
            int index = buffers;
            for (int view = 0; view < views; view++) {
                index += batch.textBuffers(view);
            }
            return index;
        }
    }

    /** Says that the array holds indices into a dictionary, which holds the {@link #values}. */
    record Encoding(long id, Scalar indices) {}

    /** Reads one column from batch after batch, and decodes each dictionary once. */
    final class Reader {
        /** This many rows of a buffer stay in cache between being read and being converted. */
        private static final int WINDOW = 1 << 15;

        private final Sink sink;
        private List<ArrowBatch> decoded = List.of();
        private Sink dictionary;

        Reader(Sink sink) {
            this.sink = sink;
            dictionary = sink.dictionary(0);
        }

        void read(ArrowBatch batch, long first, int count, int at) throws IOException {
            int step = batch.isCompressed() ? count : WINDOW;
            for (int done = 0, length; done < count; done += length) {
                length = Math.min(step, count - done);
                Window rows = window(batch, path, first + done, length, sink, at + done);
                if (encoding.isPresent()) {
                    lookUp(rows, encoding.get());
                } else {
                    values.read(rows);
                }
                markNulls(rows);
            }
        }

        private void lookUp(Window rows, Encoding encoding) throws IOException {
            if (rows.nulls().cardinality() == rows.count()) {
                return; // A stream need not have sent the dictionary yet.
            }
            decode(rows.batch().dictionary(encoding.id));
            int width = encoding.indices.bytes();
            ByteBuffer slots = rows.slots(width);
            for (int k = rows.nulls().nextClearBit(0);
                    k < rows.count();
                    k = rows.nulls().nextClearBit(k + 1)) {
                sink.copy(rows.at() + k, dictionary, (int) encoding.indices.get(slots, k * width));
            }
        }

        @SuppressWarnings("ReferenceEquality") // A stream may replace a dictionary, and then gives a new list.
        private void decode(List<ArrowBatch> parts) throws IOException {
            if (parts == decoded) {
                return;
            }
            long size = parts.stream().mapToLong(ArrowBatch::rows).sum();
            dictionary = sink.dictionary(Limits.check(size, Limits.MAX_ROWS_PER_RANK, "entries in a dictionary"));
            int at = 0;
            for (ArrowBatch part : parts) {
                if (part.rows() > 0) {
                    Window rows = window(part, List.of(Place.FIRST), 0, (int) part.rows(), dictionary, at);
                    values.read(rows);
                    markNulls(rows);
                    at += rows.count();
                }
            }
            decoded = parts;
        }
    }

    private static Window window(ArrowBatch batch, List<Place> path, long first, int count, Sink sink, int at)
            throws IOException {
        var rows = new Window(batch, path.getLast().firstBuffer(batch) + 1, first, count, new BitSet(), sink, at);
        for (Place place : path) {
            if (batch.length(place.node) < first + count) {
                throw new IOException("a column is shorter than its batch");
            }
            if (batch.nullCount(place.node) != 0) {
                BitSet nulls = rows.bits(place.firstBuffer(batch));
                nulls.flip(0, count);
                rows.nulls().or(nulls);
            }
        }
        return rows;
    }

    private static void markNulls(Window rows) {
        rows.nulls().stream().forEach(k -> rows.sink().setMissing(rows.at() + k));
    }
}
