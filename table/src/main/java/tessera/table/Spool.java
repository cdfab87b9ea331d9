package tessera.table;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tessera.table.store.ScratchFile;

/**
 * Where one rank's columns are put piece by piece, to be read again as {@link Pieces}: a scratch file, or memory if there is only
 * a whole piece. Plain numbers lie there end to end, 8 bytes each, so that any range of them is one read. Other pieces are
 * packed one by one. Nothing here communicates, and a full disk is a {@code TesseraException} on this rank alone.
 */
public final class Spool implements AutoCloseable {
    private static final long PLAIN = -1;

    private final int rows;
    private final boolean whole;
    private final ScratchFile file = new ScratchFile();

    /** For this many rows, which come as one {@code whole} piece or go to disk. */
    public Spool(int rows, boolean whole) {
        this.rows = rows;
        this.whole = whole;
    }

    /** For columns that are divided like these pieces. */
    public Spool(Pieces<?> layout) {
        this(layout.rows(), layout.isWhole());
    }

    /** Computes each piece of a column once, and keeps it. */
    public Pieces<Column> keep(Pieces<? extends Column> column) {
        Writer writer = column();
        column.forEach((piece, _) -> writer.add(piece));
        return writer.finish(column);
    }

    /** Numbers of which any range can be read. They are copied only if they are neither whole nor in row order on disk. */
    public Pieces<double[]> keepNumbers(Pieces<double[]> values) {
        return values.isWhole() || values.numbers().isPresent()
                ? values
                : values.read(keep(values.map(NumberColumn::of)).numbers().orElseThrow());
    }

    /** Starts a column. */
    public Writer column() {
        return new Writer();
    }

    /** Room for a number in each row, to be filled in any order. */
    public Doubles doubles() {
        return new Doubles();
    }

    /** Frees the file now, instead of when its columns become unreachable. They cannot be read afterwards. */
    @Override
    public void close() {
        file.close();
    }

    /** A number for each row. */
    public final class Doubles implements Pieces.Numbers {
        private final double[] array = new double[whole ? rows : 0];
        private final long start = whole ? 0 : file.reserve((long) Double.BYTES * rows);

        private Doubles() {}

        /** Sets {@code count} rows from {@code first} on to the first values of an array. */
        public void write(int first, int count, double[] from) {
            if (whole) {
                System.arraycopy(from, 0, array, first, count);
            } else {
                file.write(start + (long) Double.BYTES * first, segment(from, 0, count));
            }
        }

        @Override
        public void fill(int first, int count, double[] into, int at) {
            if (whole) {
                System.arraycopy(array, first, into, at, count);
            } else {
                file.read(start + (long) Double.BYTES * first, segment(into, at, count));
            }
        }

        /** The numbers, once all are written. */
        public Pieces<double[]> finish(Pieces<?> layout) {
            return whole && layout.isWhole() ? Pieces.of(array, rows) : layout.read(this);
        }

        private static MemorySegment segment(double[] values, int at, int count) {
            return MemorySegment.ofArray(values).asSlice((long) Double.BYTES * at, (long) Double.BYTES * count);
        }
    }

    /** Takes the pieces of one column, in order. */
    public final class Writer {
        /** The whole piece, or else no rows of the first. */
        private @Nullable Column first;

        private @Nullable Doubles plain;

        /** Where each piece is packed, or {@link #PLAIN}. Those past its end are plain too. */
        private long[] positions = {};

        private int pieces;
        private int next;

        private Writer() {}

        public void add(Column piece) {
            if (first == null) {
                first = whole ? piece : piece.slice(0, 0);
            }
            if (whole) {
                return;
            }
            if (piece instanceof NumberColumn numbers && isPlain(numbers)) {
                plain = plain == null ? doubles() : plain;
                plain.write(next, piece.size(), numbers.values());
            } else {
                if (pieces >= positions.length) {
                    int old = positions.length;
                    positions = Arrays.copyOf(positions, pieces + pieces / 2 + 1);
                    Arrays.fill(positions, old, positions.length, PLAIN);
                }
                positions[pieces] = file.append(new Packing(List.of(first)).pack(List.of(piece)));
            }
            pieces++;
            next += piece.size();
        }

        /** The column, once a piece has been added for each of the layout's. */
        public Pieces<Column> finish(Pieces<?> layout) {
            Column known = Objects.requireNonNull(first);
            if (whole) {
                return Pieces.of(known, rows);
            }
            Pieces<Pieces.Range> ranges = layout.ranges();
            return ranges.byIndex(k -> k < positions.length && positions[k] != PLAIN
                            ? new Packing(List.of(known))
                                    .unpack(file.message(positions[k]))
                                    .getFirst()
                            : NumberColumn.of(
                                    known.type(),
                                    ranges.read(Objects.requireNonNull(plain)).get(k)))
                    .withNumbers(positions.length == 0 ? Optional.ofNullable(plain) : Optional.empty());
        }
    }

    /** Whether its type and its doubles are all there is to a column. */
    static boolean isPlain(NumberColumn column) {
        return !column.isDuration() && !column.hasExtraNanos() && column.zones().equals(RowZones.UTC);
    }
}
