package tessera.launch.command;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tessera.comm.TesseraException;
import tessera.jobs.Each;
import tessera.jobs.Halt;
import tessera.launch.frame.Heading;
import tessera.launch.frame.UsageException;

/** The options of {@code tessera each} that record, resume, limit and pace its jobs. */
@Heading("Long runs")
final class LongRunOptions {
    private static final String NUMBER = "(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)";
    private static final Pattern DURATION = Pattern.compile("(?i)(?:" + NUMBER + "[smhd])*(?:" + NUMBER + ")?");
    private static final Pattern TERM = Pattern.compile("(?i)(" + NUMBER + ")([smhd]?)");
    private static final String AUTO = "auto";

    @Option(
            names = {"--joblog", "--jl"},
            paramLabel = "FILE",
            description = "Record each finished job, in GNU Parallel's format. +FILE appends.")
    private @Nullable String log;

    @Option(names = "--resume", description = "Skip the jobs that the job log or the stored results have.")
    private boolean resume;

    @Option(names = "--resume-failed", description = "Skip only the jobs that succeeded by the job log.")
    private boolean resumeFailed;

    @Option(
            names = {"--halt", "--halt-on-error"},
            paramLabel = "WHEN",
            description = "Stop early: now or soon, then fail, success or done, as in now,fail=1 or soon,fail=20%%.")
    private @Nullable String halt;

    @Option(names = "--retries", paramLabel = "N", description = "Try a job up to N times in all, or 0 for no limit.")
    private int attempts = 1;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Kill a job after a time such as 90 or 1h30m, or N%% of the median job's.")
    private String timeout = "0";

    @Option(
            names = "--delay",
            paramLabel = "TIME",
            description = "Wait between starts. After TIMEauto, failures lengthen the wait and successes shorten it.")
    private String delay = "0";

    @Option(names = "--bar", description = "Draw a progress bar on standard error.")
    private boolean bar;

    Optional<Path> logFile() {
        if (log != null && log.matches("\\+?")) {
            throw new UsageException("--joblog takes the name of a file.");
        }
        return Optional.ofNullable(log).map(name -> Path.of(name.startsWith("+") ? name.substring(1) : name));
    }

    Each applyTo(Each plain) {
        Each each = plain.withAttempts(attempts)
                .withResume(resumeFailed ? Each.Resume.FAILED : resume ? Each.Resume.UNFINISHED : Each.Resume.NONE);
        if (log != null) {
            Path file = logFile().orElseThrow();
            each = log.startsWith("+") ? each.withAppendedJobLog(file) : each.withJobLog(file);
        }
        if (timeout.matches(NUMBER + "%")) {
            each = each.withRelativeTimeout(Double.parseDouble(timeout.replace("%", "")) / 100);
        } else {
            Duration limit = duration("--timeout", timeout);
            each = limit.isZero() ? each : each.withTimeout(limit);
        }
        each = delay.endsWith(AUTO)
                ? each.withAdaptiveDelay(duration("--delay", delay.substring(0, delay.length() - AUTO.length())))
                : each.withDelay(duration("--delay", delay));
        each = halt == null ? each : each.withHalt(halt(halt));
        return bar ? each.withProgress(new JobBar()) : each;
    }

    private static Halt halt(String text) {
        try {
            return Halt.parse(text);
        } catch (TesseraException e) {
            throw new UsageException(e.withPrefix("Invalid value for --halt. "));
        }
    }

    /** Seconds, or a sum of terms such as 1d3.5h. */
    static Duration duration(String option, String text) {
        if (text.isEmpty() || !DURATION.matcher(text).matches()) {
            throw new UsageException(option + " takes a time such as 2.5, 10m or 1h30m, not '" + text + "'.");
        }
        double seconds = TERM.matcher(text)
                .results()
                .mapToDouble(term -> Double.parseDouble(term.group(1))
                        * switch (term.group(2)) {
                            case "m", "M" -> 60;
                            case "h", "H" -> 60 * 60;
                            case "d", "D" -> 24 * 60 * 60;
                            default -> 1;
                        })
                .sum();
        return Duration.ofNanos(Math.round(seconds * 1e9));
    }
}
