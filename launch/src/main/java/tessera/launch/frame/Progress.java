package tessera.launch.frame;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import tessera.comm.text.ProgressLine;

/**
 * A long step at work, as a bar on rank 0's {@link ProgressLine} that is wiped when the step ends. Updates are cheap and
 * never communicate.
 */
public final class Progress implements AutoCloseable {
    private static final int BAR = 24;
    private static final int PULSE = 4;

    private final String step;
    private final ProgressLine line;
    private final long start = System.nanoTime();
    private volatile double fraction = Double.NaN;
    private volatile String detail = "";
    private boolean closed;

    Progress(String step, ProgressLine line) {
        this.step = step;
        this.line = line;
    }

    /** Fills the bar to a fraction from 0 to 1. Until this is called, the bar only pulses. */
    public void update(double fraction) {
        this.fraction = fraction;
    }

    /** Sets the words after the bar, such as "iteration 3". */
    public void update(String detail) {
        this.detail = detail;
    }

    @Override
    public synchronized void close() {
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
            line.offer(() -> text(Duration.ofNanos(System.nanoTime() - start)));
        }
        return !closed;
    }

    String text(Duration elapsed) {
        int from = 0;
        int to = (int) (BAR * Math.clamp(fraction, 0, 1));
        String percent = " " + (int) (100 * Math.clamp(fraction, 0, 1)) + "%";
        if (Double.isNaN(fraction)) {
            int room = BAR - PULSE;
            from = room - Math.abs((int) (elapsed.dividedBy(ProgressLine.FRAME) % (2L * room)) - room);
            to = from + PULSE;
            percent = "";
        }
        String bar = " [" + " ".repeat(from) + "=".repeat(to - from) + " ".repeat(BAR - to) + "]";
        String time = String.format(Locale.ROOT, " %d:%02d ", elapsed.toMinutes(), elapsed.toSecondsPart());
        return (step + (line.isOnTerminal() ? bar : "") + percent + time + detail).stripTrailing();
    }
}
