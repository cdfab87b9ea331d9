package tessera.jobs;

import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tessera.comm.TesseraException;

/** When {@link Each} ends before all jobs have run. */
public final class Halt {
    /** Runs all jobs. */
    public static final Halt NEVER = new Halt(false, Event.DONE, Double.POSITIVE_INFINITY, false);

    private static final Pattern SPELLING =
            Pattern.compile("(now|soon),(fail|success|done)=(?:([0-9]{1,15})|([0-9]{1,3}(?:\\.[0-9]+)?)%)");

    private enum Event {
        FAIL,
        SUCCESS,
        DONE
    }

    private final boolean kills;
    private final Event event;
    private final double threshold;
    private final boolean isPercentage;

    private Halt(boolean kills, Event event, double threshold, boolean isPercentage) {
        this.kills = kills;
        this.event = event;
        this.threshold = threshold;
        this.isPercentage = isPercentage;
    }

    /**
     * Reads GNU Parallel's spelling, such as {@code soon,fail=1}. With {@code now} the running jobs are killed, and with
     * {@code soon} they finish. Then comes what to count, {@code fail}, {@code success} or {@code done}, and a number of jobs
     * or a percentage of all.
     */
    public static Halt parse(String text) {
        if (text.equals("never") || text.equals("0")) {
            return NEVER;
        }
        Matcher parts = SPELLING.matcher(
                switch (text) {
                    case "1" -> "soon,fail=1";
                    case "2" -> "now,fail=1";
                    case "-1" -> "soon,success=1";
                    case "-2" -> "now,success=1";
                    default -> text.matches("[0-9]+%") ? "soon,fail=" + text : text;
                });
        if (parts.matches()) {
            boolean isPercentage = parts.group(4) != null;
            double threshold = Double.parseDouble(parts.group(isPercentage ? 4 : 3));
            if (threshold > 0 && (!isPercentage || threshold <= 100)) {
                Event event = Event.valueOf(parts.group(2).toUpperCase(Locale.ROOT));
                return new Halt(parts.group(1).equals("now"), event, threshold, isPercentage);
            }
        }
        throw new TesseraException(
                "A condition to halt is never, or like now,fail=1 or soon,success=20% or soon,done=5; not '" + text
                        + "'.");
    }

    boolean killsRunningJobs() {
        return kills;
    }

    boolean needsTotal() {
        return isPercentage;
    }

    /**
     * The run's exit status, if the job that has just ended meets the condition.
     *
     * @param lastStatus that job's exit status
     */
    OptionalInt statusAfter(long done, long failed, long total, int lastStatus) {
        long counted = switch (event) {
            case FAIL -> failed;
            case SUCCESS -> done - failed;
            case DONE -> done;
        };
        if (isPercentage ? 100.0 * (double) counted < threshold * (double) total : (double) counted < threshold) {
            return OptionalInt.empty();
        }
        if (event == Event.SUCCESS) {
            return OptionalInt.of(0);
        }
        if (isPercentage) {
            return OptionalInt.of((int) Math.ceilDiv(100 * failed, total));
        }
        return OptionalInt.of(threshold == 1 ? lastStatus : statusForFailures(failed));
    }

    /** GNU Parallel's exit status for a number of failed jobs. */
    static int statusForFailures(long failed) {
        return (int) Math.min(failed, 101);
    }
}
