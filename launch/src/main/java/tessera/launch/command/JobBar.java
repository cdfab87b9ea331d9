package tessera.launch.command;

import tessera.comm.farm.ProgressListener;
import tessera.comm.text.Phase;
import tessera.comm.text.ProgressLine;

/** The bar of {@code tessera each --bar}. It was asked for, so it is drawn off a terminal too, and stays when it is full. */
final class JobBar implements ProgressListener {
    private static final int WIDTH = 24;

    private final ProgressLine line = new ProgressLine(System.err, true, System::nanoTime);

    // The pace counts from the first drawing, which leaves out the jobs that a resumed run skips.
    private long firstDrawn;
    private long doneAtFirst = -1;

    @Override
    public void update(long done, long total) {
        if (done == total) {
            line.printAbove(bar(done, total));
        } else {
            line.offer(() -> bar(done, total) + timeLeft(done, total));
        }
    }

    @Override
    public void hide() {
        line.wipe();
    }

    private static String bar(long done, long total) {
        long percent = total == 0 ? 100 : 100 * done / total;
        int filled = (int) (WIDTH * percent / 100);
        return "[" + "=".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + percent + "% " + done + " of " + total
                + " jobs done";
    }

    private String timeLeft(long done, long total) {
        long now = System.nanoTime();
        if (doneAtFirst < 0) {
            firstDrawn = now;
            doneAtFirst = done;
        }
        if (done == doneAtFirst) {
            return "";
        }
        long seconds =
                Math.round((double) (now - firstDrawn) / 1e9 * (double) (total - done) / (double) (done - doneAtFirst));
        return ", " + Phase.time(seconds) + " left";
    }
}
