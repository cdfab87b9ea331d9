package tessera.comm.text;

import java.io.PrintStream;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import tessera.comm.job.Settings;

/**
 * A line that shows how far long work has come. On a terminal it appears after a moment and is redrawn in place. Elsewhere,
 * as in a batch job's log, a plain line comes every half minute. Safe for any thread.
 */
public final class ProgressLine {
    /** The shortest time between two drawings on a terminal. */
    public static final Duration FRAME = Duration.ofMillis(100);

    private static final Duration DELAY = Duration.ofMillis(400);
    private static final Duration LOG_INTERVAL = Duration.ofSeconds(30);
    private static final String WIPE = "\r\033[K";

    /** A line that wraps cannot be wiped, so the terminal is told to cut it off at its own width. */
    private static final String WRAP_OFF = "\033[?7l";

    private static final String WRAP_ON = "\033[?7h";

    private final PrintStream screen;
    private final boolean terminal;
    private final LongSupplier clock;
    private long due;
    private boolean drawn;

    /** @param clock gives nanoseconds */
    public ProgressLine(PrintStream screen, boolean terminal, LongSupplier clock) {
        this.screen = screen;
        this.terminal = terminal;
        this.clock = clock;
        due = clock.getAsLong() + (terminal ? DELAY : LOG_INTERVAL).toNanos();
    }

    public static ProgressLine onStandardError() {
        return new ProgressLine(System.err, Settings.current().terminal(), System::nanoTime);
    }

    public boolean isOnTerminal() {
        return terminal;
    }

    /** Shows the text if it is time to. Cheap otherwise. */
    public synchronized void offer(Supplier<String> text) {
        long now = clock.getAsLong();
        if (now - due >= 0) {
            due = now + (terminal ? FRAME : LOG_INTERVAL).toNanos();
            String line = text.get();
            screen.print(terminal ? WIPE + WRAP_OFF + line + WRAP_ON : line + "\n");
            screen.flush();
            drawn = terminal;
        }
    }

    /** Clears what is drawn, because other output follows. The next offer may draw again. */
    public synchronized void wipe() {
        if (drawn) {
            screen.print(WIPE);
            screen.flush();
            drawn = false;
        }
    }

    /** Prints a line that stays, in place of this one. */
    public synchronized void printAbove(String line) {
        wipe();
        screen.println(line);
    }
}
