package tessera.table;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.memory.Heap;
import tessera.table.store.PieceSize;

/**
 * Something for each of a rank's rows, divided into runs of consecutive rows that each fit in memory. What is all in memory is
 * one <i>whole</i> piece, and a function of it is computed at once. Otherwise a piece is read or computed each time that it is
 * asked for, and none is kept. There is at least one piece, which may have no rows. Only {@link #plan} communicates.
 *
 * {@snippet :
 * double mine = table.pieces().stream().flatMapToDouble(piece -> Arrays.stream(piece.numbers("price"))).sum();
 * }
 */
public final class Pieces<T> {
    /** The local rows from {@code from} up to {@code to}. */
    public record Range(int from, int to) {
        public int size() {
            return to - from;
        }
    }

    /** A number for each row, of which any range can be read at the cost of that range. */
    @FunctionalInterface
    public interface Numbers {
        /** Writes {@code count} rows from {@code first} on into an array, from the index {@code at}. */
        void fill(int first, int count, double[] into, int at);
    }

    private final int[] starts;
    private final IntFunction<T> source;
    private final boolean whole;
    private final @Nullable Numbers numbers;

    private Pieces(int[] starts, IntFunction<T> source, boolean whole, @Nullable Numbers numbers) {
        this.starts = starts;
        this.source = source;
        this.whole = whole;
        this.numbers = numbers;
    }

    /** One whole piece. */
    public static <T> Pieces<T> of(T piece, int rows) {
        return new Pieces<>(new int[] {0, rows}, _ -> piece, true, null);
    }

    public static Pieces<Range> whole(int rows) {
        return of(new Range(0, rows), rows);
    }

    /** Ranges with these numbers of rows, which are not whole. */
    public static Pieces<Range> ofSizes(IntStream sizes) {
        int[] starts = IntStream.concat(IntStream.of(0), sizes).toArray();
        for (int k = 1; k < starts.length; k++) {
            starts[k] += starts[k - 1];
        }
        return starts.length == 1
                ? ofSizes(IntStream.of(0))
                : new Pieces<>(starts, k -> new Range(starts[k], starts[k + 1]), false, null);
    }

    /** The sizes that cut some rows into pieces of at most {@code most}. */
    public static IntStream sizes(int rows, int most) {
        return IntStream.range(0, Math.ceilDiv(rows, most)).map(k -> Math.min(most, rows - k * most));
    }

    /**
     * The ranges in which to compute some arrays of a double for each row: whole if all ranks have room for them. Collective.
     *
     * @param inputs how many columns are read beside them, which each piece has to hold too
     */
    public static Pieces<Range> plan(Communicator world, int rows, int inputs, int arrays) {
        return PieceSize.fitsWhole(world, arrays * Heap.ofArray((double) Double.BYTES * rows))
                ? whole(rows)
                : ofSizes(sizes(rows, PieceSize.rows(world, (double) Double.BYTES * (inputs + arrays))));
    }

    public boolean isWhole() {
        return whole;
    }

    public int count() {
        return starts.length - 1;
    }

    /** The number of rows in all pieces together. */
    public int rows() {
        return starts[count()];
    }

    public T get(int piece) {
        return source.apply(piece);
    }

    public Range range(int piece) {
        return new Range(starts[piece], starts[piece + 1]);
    }

    public Stream<T> stream() {
        return IntStream.range(0, count()).mapToObj(source);
    }

    /** Visits each piece with the index of its first row. */
    public void forEach(ObjIntConsumer<T> action) {
        for (int k = 0; k < count(); k++) {
            action.accept(get(k), starts[k]);
        }
    }

    public Pieces<Range> ranges() {
        int[] bounds = starts; // so that the ranges do not keep these pieces' source alive
        return byIndex(k -> new Range(bounds[k], bounds[k + 1]));
    }

    public <R> Pieces<R> map(Function<? super T, R> function) {
        return byIndex(k -> function.apply(get(k)));
    }

    /** A function of two things that are divided alike. */
    public <U, R> Pieces<R> zip(Pieces<U> other, BiFunction<? super T, ? super U, R> function) {
        if (!isDividedLike(other)) {
            throw new IllegalArgumentException("Only pieces of the same rows can be paired.");
        }
        return byIndex(k -> function.apply(get(k), other.get(k)));
    }

    /** Other pieces of the same rows, each made from its index. */
    public <R> Pieces<R> byIndex(IntFunction<R> function) {
        return whole ? of(function.apply(0), rows()) : new Pieces<>(starts, function, false, null);
    }

    /** The first row that passes a test, which is made for each piece and counts the rows within it. */
    public OptionalInt firstRow(Function<? super T, IntPredicate> test) {
        for (int k = 0; k < count(); k++) {
            IntPredicate passes = test.apply(get(k));
            for (int row = 0, rows = starts[k + 1] - starts[k]; row < rows; row++) {
                if (passes.test(row)) {
                    return OptionalInt.of(starts[k] + row);
                }
            }
        }
        return OptionalInt.empty();
    }

    /** A function of the piece that holds a row, and of the row's index in it. */
    public <R extends @Nullable Object> R at(int row, BiFunction<? super T, Integer, R> function) {
        int piece = pieceOf(row);
        return function.apply(get(piece), row - starts[piece]);
    }

    /** The values in any range, if they are numbers that lie in row order in a file or an array. */
    public Optional<Numbers> numbers() {
        return Optional.ofNullable(numbers);
    }

    /** The same pieces, with {@link #numbers} that the caller knows to be their values. */
    public Pieces<T> withNumbers(Optional<Numbers> values) {
        return new Pieces<>(starts, source, whole, values.orElse(null));
    }

    /** Some numbers as arrays, divided as these pieces are. */
    public Pieces<double[]> read(Numbers values) {
        return ranges().map(range -> {
                    var piece = new double[range.size()];
                    values.fill(range.from, piece.length, piece, 0);
                    return piece;
                })
                .withNumbers(whole ? Optional.empty() : Optional.of(values));
    }

    /** The index of the piece that holds a row, or the last for the end of the rows. */
    int pieceOf(int row) {
        int low = 0;
        for (int high = count() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (starts[middle] <= row) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** The parts of the pieces that make up a range, as {@code slice} cuts them out. There is at least one. */
    <R> List<R> parts(Range range, BiFunction<T, Range, R> slice) {
        return IntStream.rangeClosed(pieceOf(range.from), pieceOf(Math.max(range.from, range.to - 1)))
                .mapToObj(k -> slice.apply(
                        get(k),
                        new Range(
                                Math.max(range.from, starts[k]) - starts[k],
                                Math.min(range.to, starts[k + 1]) - starts[k])))
                .toList();
    }

    boolean isDividedLike(Pieces<?> other) {
        return whole == other.whole && Arrays.equals(starts, other.starts);
    }
}
