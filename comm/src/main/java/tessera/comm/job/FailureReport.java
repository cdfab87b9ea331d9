package tessera.comm.job;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import tessera.comm.JobOption;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;

/**
 * Why a job ended badly, as text that can travel between processes.
 *
 * @param rank whose program threw, or {@link #WHOLE_JOB} if the text itself says where the fault lies
 * @param summary equal on ranks that met the same error
 * @param detail what the user is shown
 */
public record FailureReport(int rank, String summary, String detail) {
    public static final int WHOLE_JOB = -1;

    /** Keeps a failure within a frame, at three bytes for each character. */
    private static final int MAX_CHARS = 9000;

    static FailureReport of(int rank, Throwable cause, Settings settings) {
        return StandardOutput.isFailure(cause)
                ? of(StandardOutput.reason())
                : new FailureReport(rank, Integer.toString(cause.toString().hashCode()), describe(cause, settings));
    }

    public static FailureReport of(String message) {
        return new FailureReport(WHOLE_JOB, "", message);
    }

    /** Prints a report on standard error. An empty one stands for a failure that needs no words. */
    public static void show(String report) {
        if (!report.isEmpty()) {
            System.err.println(report);
            System.err.flush();
        }
    }

    private static String describe(Throwable cause, Settings settings) {
        if (settings.brief() && cause instanceof TesseraException known) {
            return settings.explain(known);
        }
        if (settings.brief() && cause instanceof OutOfMemoryError) {
            return settings.explain(new TesseraException(
                    "Out of memory (" + cause.getMessage() + ").",
                    Remedy.of(JobOption.MEMORY).when("For a larger heap")));
        }
        var trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        return trace.toString().stripTrailing();
    }

    /** The text for standard error, given failures in the order seen. It names the rank unless all met the same error. */
    public static String report(Collection<FailureReport> failures, int ranks) {
        FailureReport first = failures.iterator().next();
        List<FailureReport> alike = failures.stream()
                .filter(other -> other.rank != WHOLE_JOB && other.summary.equals(first.summary))
                .sorted(Comparator.comparingInt(FailureReport::rank))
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

    public static FailureReport decode(List<String> words) {
        return new FailureReport(Integer.parseInt(words.get(0)), words.get(1), words.get(2));
    }
}
