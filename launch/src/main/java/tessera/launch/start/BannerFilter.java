package tessera.launch.start;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.regex.Pattern;

/**
 * Passes on mpirun's standard error, without the banners in which Open MPI only says that the job's status was not 0:
 * the job has given its own reason by then. Its {@code --quiet} would also hide what only it can know, such as a bad
 * host file or which rank was killed. Other text is passed on as it comes, so that a progress bar moves.
 */
final class BannerFilter extends OutputStream {
    private static final String RULE = "-".repeat(74) + "\n";
    private static final int LONGEST_BANNER = 2000;
    private static final Pattern REDUNDANT =
            Pattern.compile("a non-zero exit code|exited with non-zero status|MPI_ABORT was invoked");

    private volatile PrintStream target;
    /** What may be a banner, a character to a byte. */
    private final StringBuilder held = new StringBuilder();

    private boolean atLineStart = true;

    BannerFilter(PrintStream target) {
        this.target = target;
    }

    /** Drops all that follows. */
    void mute() {
        target = new PrintStream(OutputStream.nullOutputStream());
    }

    @Override
    public void write(int b) {
        if (held.isEmpty() && !(atLineStart && b == '-')) {
            target.write(b);
        } else {
            hold((char) (b & 0xFF));
        }
        atLineStart = b == '\n';
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int i = 0; i < length; i++) {
            write(bytes[offset + i]);
        }
        target.flush();
    }

    @Override
    public void close() {
        release();
        target.flush();
    }

    private void hold(char c) {
        held.append(c);
        int length = held.length();
        if (length <= RULE.length() ? c != RULE.charAt(length - 1) : length > LONGEST_BANNER) {
            release();
        } else if (c == '\n' && held.indexOf(RULE, RULE.length()) >= 0) {
            if (REDUNDANT.matcher(held).find()) {
                held.setLength(0);
            }
            release();
        }
    }

    private void release() {
        target.writeBytes(held.toString().getBytes(ISO_8859_1));
        held.setLength(0);
    }
}
