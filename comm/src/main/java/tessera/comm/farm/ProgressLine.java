package tessera.comm.farm;

import java.io.PrintStream;
import java.util.function.LongSupplier;

/** See {@link ProgressListener#onStandardError}. */
final class ProgressLine implements ProgressListener {
    private static final String WIPE = "\r\033[K";
    private static final long TERMINAL_NANOS = 500_000_000L;
    private static final long LOG_NANOS = 30_000_000_000L;

    private final String noun;
    private final PrintStream screen;
    private final boolean terminal;
    private final LongSupplier clock;
    private long lastShown;
    private boolean drawn;

    ProgressLine(String noun, PrintStream screen, boolean terminal, LongSupplier clock) {
        this.noun = noun;
        this.screen = screen;
        this.terminal = terminal;
        this.clock = clock;
        lastShown = clock.getAsLong();
    }

    @Override
    public void hide() {
        screen.print(drawn ? WIPE : "");
        drawn = false;
    }

    @Override
    public void update(long done, long total) {
        if (done == total) {
            hide();
        } else if (clock.getAsLong() - lastShown >= (terminal ? TERMINAL_NANOS : LOG_NANOS)) {
            lastShown = clock.getAsLong();
            String line = done + " of " + total + " " + noun + " done";
            screen.print(terminal ? WIPE + line : line + "\n");
            drawn = terminal;
        }
    }
}
