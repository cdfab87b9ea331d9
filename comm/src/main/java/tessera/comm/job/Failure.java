package tessera.comm.job;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * Why a job ended badly, as text that can travel between processes.
 *
 * @param rank whose program threw, or {@link #WHOLE_JOB} if the text itself says where the fault lies
 * @param summary equal on ranks that met the same error
 * @param detail what the user is shown
 */
public record Failure(int rank, String summary, String detail) {
    public static final int WHOLE_JOB = -1;

    /** Keeps a failure within a frame, at three bytes for each character. */
    private static final int MAX_CHARS = 9000;

    static Failure of(int rank, Throwable cause) {
        return new Failure(rank, Integer.toString(cause.toString().hashCode()), describe(cause));
    }

    public static Failure of(String message) {
        return new Failure(WHOLE_JOB, "", message);
    }

    private static String describe(Throwable cause) {
        if (Settings.brief() && cause instanceof JobError) {
            return String.valueOf(cause.getMessage());
        }
        if (Settings.brief() && cause instanceof OutOfMemoryError) {
            return "Out of memory (" + cause.getMessage() + "). Raise --memory, or use more nodes.";
        }
        var trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        return trace.toString().stripTrailing();
    }

    /** The text for standard error, given failures in the order seen. It names the rank unless all met the same error. */
    public static String report(Collection<Failure> failures, int ranks) {
        Failure first = failures.iterator().next();
        List<Failure> alike = failures.stream()
                .filter(other -> other.rank != WHOLE_JOB && other.summary.equals(first.summary))
                .sorted(Comparator.comparingInt(Failure::rank))
                .toList();
        if (first.rank == WHOLE_JOB) {
            return first.detail;
        }
        return alike.size() == ranks ? alike.getFirst().detail : "Rank " + first.rank + " failed: " + first.detail;
    }

    public List<String> encode() {
        String text = detail.length() <= MAX_CHARS
                ? detail
                : detail.substring(0, MAX_CHARS / 2) + "\n...\n" + detail.substring(detail.length() - MAX_CHARS / 2);
        return List.of(Integer.toString(rank), summary, text);
    }

    public static Failure decode(List<String> words) {
        return new Failure(Integer.parseInt(words.get(0)), words.get(1), words.get(2));
    }
}
