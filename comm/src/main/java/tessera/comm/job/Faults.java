package tessera.comm.job;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What was thrown in this process, in the order seen. Recording allocates nothing, since the heap may be full. */
public final class Faults {
    private static final int RESERVE_BYTES = 4 << 20;

    private final int[] ranks;
    private final @Nullable Throwable[] causes;
    private int count;

    @SuppressWarnings("unused") // only held, and dropped to make room for the report
    private byte @Nullable [] reserve;

    public Faults(int capacity, boolean keepReserve) {
        ranks = new int[capacity];
        causes = new Throwable[capacity];
        reserve = keepReserve ? new byte[RESERVE_BYTES] : null;
    }

    /** Records what the program of {@code rank} threw, or a fault of the {@link FailureReport#WHOLE_JOB}. */
    public synchronized void add(int rank, Throwable cause) {
        reserve = null;
        if (count < causes.length) {
            ranks[count] = rank;
            causes[count++] = cause;
        }
    }

    public synchronized boolean isEmpty() {
        return count == 0;
    }

    public synchronized List<FailureReport> failures(Settings settings) {
        return IntStream.range(0, count)
                .mapToObj(k -> FailureReport.of(ranks[k], Objects.requireNonNull(causes[k]), settings))
                .toList();
    }

    /** The first cause itself, unless it is a checked exception. */
    public synchronized RuntimeException firstUnchecked() {
        return switch (Objects.requireNonNull(causes[0])) {
            case Error error -> throw error;
            case RuntimeException unchecked -> unchecked;
            case IOException io -> new UncheckedIOException(io);
            case Throwable other -> new IllegalStateException(other);
        };
    }
}
