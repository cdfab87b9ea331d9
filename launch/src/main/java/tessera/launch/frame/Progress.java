package tessera.launch.frame;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import tessera.comm.text.Phase;
import tessera.comm.text.ProgressLine;

/**
 * A long step at work, as a bar on rank 0's {@link ProgressLine} that is wiped when the step ends. It shows the {@link Phase}s
 * of the thread that opens and closes it. Updates are cheap and never communicate.
 */
public final class Progress implements AutoCloseable {
    private static final int BAR = 12;
    private static final int PULSE = 3;

    private final String step;
    private final ProgressLine line;
    private final LongSupplier clock;
    private final long start;
    private final Phase watch;
    private volatile double fraction = Double.NaN;
    private volatile String detail = "";
    private boolean closed;

    Progress(String step, ProgressLine line, LongSupplier clock) {
        this.step = step;
        this.line = line;
        this.clock = clock;
        start = clock.getAsLong();
        watch = Phase.watch(clock);
    }

    /** Fills the bar to a fraction from 0 to 1. Until this is called, it follows the outermost phase, or pulses. */
    public void update(double fraction) {
        this.fraction = fraction;
    }

    /** Sets the words after the bar, such as "iteration 3". */
    public void update(String detail) {
        this.detail = detail;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            watch.close();
        }
        closed = true;
        line.wipe();
    }

    /** Draws from a thread of its own, since the rank's is busy with the step. */
    void animate() {
        Thread.ofPlatform().daemon().name("progress").start(() -> {
            do {
                LockSupport.parkNanos(ProgressLine.FRAME.toNanos());
            } while (draw());
        });
    }

    void printAbove(String note) {
        line.printAbove(note);
    }

    private synchronized boolean draw() {
        if (!closed) {
            line.offer(this::text);
        }
        return !closed;
    }

    String text() {
        Duration elapsed = Duration.ofNanos(clock.getAsLong() - start);
        Phase.Snapshot phases = watch.snapshot();
        double given = fraction;
        double filled = Double.isNaN(given) ? phases.fraction().orElse(given) : given;
        String bar = line.isOnTerminal() ? bar(filled, elapsed) : "";
        String percent = Double.isNaN(given) ? "" : " " + (int) (100 * Math.clamp(given, 0, 1)) + "%";
        String words = detail.isEmpty() ? String.join(", ", phases.words()) : detail;
        return (step + bar + percent + " " + Phase.time(elapsed.toSeconds()) + " " + words).stripTrailing();
    }

    private static String bar(double filled, Duration elapsed) {
        int from = 0;
        int to = (int) (BAR * Math.clamp(filled, 0, 1));
        if (Double.isNaN(filled)) {
            int room = BAR - PULSE;
            from = room - Math.abs((int) (elapsed.dividedBy(ProgressLine.FRAME) % (2L * room)) - room);
            to = from + PULSE;
        }
        return " [" + " ".repeat(from) + "=".repeat(to - from) + " ".repeat(BAR - to) + "]";
    }
}
