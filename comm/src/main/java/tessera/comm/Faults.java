package tessera.comm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What was thrown in this process, in the order seen. Recording allocates nothing, since the heap may be full. */
final class Faults {
    private static final int RESERVE_BYTES = 4 << 20;

    private final int[] ranks;
    private final @Nullable Throwable[] causes;
    private int count;

    @SuppressWarnings("unused") // only held, and dropped to make room for the report
    private byte @Nullable [] reserve;

    Faults(int capacity, boolean keepReserve) {
        ranks = new int[capacity];
        causes = new Throwable[capacity];
        reserve = keepReserve ? new byte[RESERVE_BYTES] : null;
    }

    /** @param rank whose program threw, or {@link Failure#WHOLE_JOB} */
    synchronized void add(int rank, Throwable cause) {
        reserve = null;
        if (count < causes.length) {
            ranks[count] = rank;
            causes[count++] = cause;
        }
    }

    synchronized boolean isEmpty() {
        return count == 0;
    }

    synchronized List<Failure> failures() {
        return IntStream.range(0, count)
                .mapToObj(k -> Failure.of(ranks[k], Objects.requireNonNull(causes[k])))
                .toList();
    }

    /** The first cause itself, unless it is a checked exception. */
    synchronized RuntimeException firstUnchecked() {
        return switch (Objects.requireNonNull(causes[0])) {
            case Error error -> throw error;
            case RuntimeException unchecked -> unchecked;
            case IOException io -> new UncheckedIOException(io);
            case Throwable other -> new IllegalStateException(other);
        };
    }
}
