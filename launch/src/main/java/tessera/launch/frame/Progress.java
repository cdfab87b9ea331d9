package tessera.launch.frame;

import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;

/**
 * One line on standard error that shows a long step at work, and is wiped when the step ends. It is drawn by rank 0,
 * once the step has taken a moment. Off a terminal, as in a batch job's log, a plain line comes now and then.
 * Updates are cheap and never communicate.
 */
public final class Progress implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(400);
    private static final Duration FRAME = Duration.ofMillis(100);
    private static final int BAR = 24;
    private static final int PULSE = 4;
    /** A line that wraps cannot be wiped. */
    private static final int LONGEST = 79;

    private static final String WIPE = "\r\033[K";

    private final String step;
    private final PrintStream screen;
    private final long start = System.nanoTime();
    private volatile double fraction = Double.NaN;
    private volatile String detail = "";
    private boolean drawn;
    private boolean closed;

    Progress(String step, PrintStream screen) {
        this.step = step;
        this.screen = screen;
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
        wipe();
    }

    void animate() {
        Thread.ofPlatform().daemon().name("progress").start(() -> {
            LockSupport.parkNanos(PAUSE.toNanos());
            while (draw()) {
                LockSupport.parkNanos(FRAME.toNanos());
            }
        });
    }

    void logEvery(Duration interval) {
        Thread.ofPlatform().daemon().name("progress").start(() -> {
            do {
                LockSupport.parkNanos(interval.toNanos());
            } while (log());
        });
    }

    /** Prints a line that stays, in place of the bar; the bar comes back below it. */
    synchronized void printAbove(String line) {
        wipe();
        screen.println(line);
    }

    String line(Duration elapsed) {
        int from = 0;
        int to = (int) (BAR * Math.clamp(fraction, 0, 1));
        String percent = " " + (int) (100 * Math.clamp(fraction, 0, 1)) + "%";
        if (Double.isNaN(fraction)) {
            int room = BAR - PULSE;
            from = room - Math.abs((int) (elapsed.dividedBy(FRAME) % (2L * room)) - room);
            to = from + PULSE;
            percent = "";
        }
        String bar = " ".repeat(from) + "=".repeat(to - from) + " ".repeat(BAR - to);
        String line = String.format(
                Locale.ROOT,
                "%s [%s]%s %d:%02d %s",
                step,
                bar,
                percent,
                elapsed.toMinutes(),
                elapsed.toSecondsPart(),
                detail);
        return line.substring(0, Math.min(line.length(), LONGEST)).stripTrailing();
    }

    private synchronized boolean draw() {
        if (!closed) {
            screen.print(WIPE + line(Duration.ofNanos(System.nanoTime() - start)));
            screen.flush();
            drawn = true;
        }
        return !closed;
    }

    private synchronized boolean log() {
        if (!closed) {
            screen.println(line(Duration.ofNanos(System.nanoTime() - start)).replaceFirst(" \\[[ =]*]", ""));
        }
        return !closed;
    }

    private void wipe() {
        if (drawn) {
            screen.print(WIPE);
            screen.flush();
            drawn = false;
        }
    }
}
