package tessera.launch.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.text.ProgressLine;

/**
 * Where a command speaks. Every rank has one and may call it alike; only rank 0's is heard, so everything is shown
 * once. Nothing here communicates.
 */
public final class Terminal implements AutoCloseable {
    private static final int BUFFER = 1 << 16;

    private final PrintStream out;
    private final boolean heard;
    private volatile @Nullable Progress progress;

    Terminal(int rank) {
        var nowhere = new PrintStream(OutputStream.nullOutputStream());
        out = rank == 0 ? new PrintStream(new BufferedOutputStream(System.out, BUFFER), false, UTF_8) : nowhere;
        heard = rank == 0;
    }

    /** Standard output, for results alone: buffered, in UTF-8, and flushed when the command ends. Do not close it. */
    public PrintStream out() {
        return out;
    }

    /** Prints a sentence on standard error, after whatever results came before it. */
    public void note(String sentence) {
        out.flush();
        Progress running = progress;
        if (heard && running == null) {
            System.err.println("note: " + sentence);
        } else if (heard && running != null) {
            running.printAbove("note: " + sentence);
        }
    }

    /** Shows a step, named by a word or two such as "reading", until it is closed. It replaces any earlier one. */
    public Progress progress(String step) {
        close();
        var next = new Progress(step, ProgressLine.onStandardError(), System::nanoTime);
        if (heard) {
            next.animate();
        }
        progress = next;
        return next;
    }

    /** Wipes any progress bar and flushes the results. */
    @Override
    public void close() {
        Progress running = progress;
        if (running != null) {
            running.close();
        }
        out.flush();
    }
}
