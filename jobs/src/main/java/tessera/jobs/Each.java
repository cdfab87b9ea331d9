package tessera.jobs;

import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tessera.comm.Communicator;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.comm.farm.ProgressListener;
import tessera.comm.schedule.Dispatcher;
import tessera.jobs.process.ChildProcesses;
import tessera.jobs.shell.ByteStrings;
import tessera.jobs.shell.CommandTemplate;
import tessera.jobs.shell.Placeholder;

/**
 * Runs a bash command for each item, on all ranks, with GNU Parallel's placeholders. Rank 0 reads the items, and prints
 * each job's output whole. An instance never changes; each {@code with} method returns a new one.
 *
 * {@snippet :
 * Each.of("gzip -t {}").over(ItemSource.of(files)).withJobLog(Path.of("gzip.log")).run(world);
 * }
 */
public final class Each {
    /** Which jobs of an earlier run are run again. */
    public enum Resume {
        /** All: the run starts afresh. */
        NONE,
        /** Those that did not finish. */
        UNFINISHED,
        /** Those that did not finish, and those that failed. */
        FAILED
    }

    /**
     * How a run ended. The same on all ranks.
     *
     * @param jobs how many jobs ran to their end, without those that an earlier run had done
     * @param stopReason why the run ended early, if it did
     * @param exitStatus as GNU Parallel's: the number of failed jobs up to 101, what a {@link Halt} makes it, 141 if the
     *     output could not be written, or 255 after another error
     */
    public record Result(long jobs, List<Failure> failures, Optional<String> stopReason, int exitStatus) {}

    private final EachSettings settings;

    private Each(EachSettings settings) {
        this.settings = settings;
    }

    /** A command over the lines of standard input. One without a placeholder gets <code>{}</code> at its end. */
    public static Each of(String command) {
        return new Each(new EachSettings()).with(copy -> copy.command = command);
    }

    private Each with(Consumer<EachSettings> change) {
        EachSettings copy = settings.clone();
        change.accept(copy);
        return new Each(copy);
    }

    /** Takes the items from these sources. Several give every combination, with the last source changing fastest. */
    public Each over(ItemSource... sources) {
        require(sources.length > 0, "The jobs need a source of items.");
        return with(copy -> copy.sources = List.of(sources));
    }

    /** Takes one value from each source for a job, in place of every combination. Shorter sources start again. */
    public Each withLinkedSources() {
        return with(copy -> copy.recycles = true);
    }

    /** Values in files end in a NUL byte, and not in a line break. */
    public Each withNulDelimiter() {
        return with(copy -> copy.delimiter = '\0');
    }

    /** Splits each value into trimmed columns where the regular expression matches. */
    public Each withColumnSeparator(String regex) {
        return with(copy -> copy.separator = Optional.of(Pattern.compile(ByteStrings.of(regex))));
    }

    /** The first value of each source names its columns. */
    public Each withHeader() {
        return with(copy -> copy.hasHeader = true);
    }

    /**
     * Gives each job up to this many items, and repeats a word with <code>{}</code> in it for each value. With 0, a job
     * runs for each item but does not get it.
     */
    public Each withItemsPerJob(int count) {
        require(count >= 0, "A job cannot take " + count + " items.");
        return with(copy -> copy.itemsPerJob = OptionalInt.of(count));
    }

    /** Sets how many jobs run at once on each node. */
    public Each withSlots(Slots slots) {
        return with(copy -> copy.slots = slots);
    }

    /** Ends the run early when a condition is met. */
    public Each withHalt(Halt halt) {
        return with(copy -> copy.halt = halt);
    }

    /**
     * Runs a job until it succeeds, at most this many times in all; 0 sets no limit. A node on which it has not yet failed
     * is preferred. Only the last attempt's output is kept.
     */
    public Each withAttempts(int most) {
        require(most >= 0, "A job cannot be tried " + most + " times.");
        return with(copy -> copy.attempts = most == 0 ? Integer.MAX_VALUE : most);
    }

    /** Kills a job that has run for this long, and counts it as failed. */
    public Each withTimeout(Duration limit) {
        require(limit.isPositive(), "A timeout must be positive.");
        return with(copy -> {
            copy.timeout = Optional.of(limit);
            copy.timeoutInMedians = 0;
        });
    }

    /**
     * Kills a job that has run for this multiple of the successful jobs' median time, and for at least half a second. It
     * applies once two jobs have succeeded.
     */
    public Each withRelativeTimeout(double medians) {
        require(medians > 0, "A timeout must be positive.");
        return with(copy -> {
            copy.timeout = Optional.empty();
            copy.timeoutInMedians = medians;
        });
    }

    /** Lets this much time pass between the starts of any two jobs. */
    public Each withDelay(Duration delay) {
        require(!delay.isNegative(), "A delay cannot be negative.");
        return with(copy -> {
            copy.delay = delay;
            copy.adaptsDelay = false;
        });
    }

    /** A delay that grows by 30% with each failure, and shrinks by 10% with each success. */
    public Each withAdaptiveDelay(Duration first) {
        return withDelay(first).with(copy -> copy.adaptsDelay = true);
    }

    /** Prints in the order of the items, and not in that in which the jobs end. */
    public Each withKeepOrder() {
        return with(copy -> copy.keepsOrder = true);
    }

    /** Puts the item and a tab before each line of output. */
    public Each withTags() {
        return with(copy -> copy.tags = true);
    }

    /** Prints the commands, and neither runs them nor writes a file. */
    public Each withDryRun() {
        return with(copy -> copy.dryRun = true);
    }

    /**
     * Stores each job's output in files on rank 0's node, in place of printing it. A job whose files cannot be written, or
     * belong to another job, is printed and counts as failed.
     *
     * @param name a folder, or a file's name with placeholders
     */
    public Each withResults(String name) {
        require(
                !name.isEmpty() && !name.matches("(?i)[^{]*\\.(csv|tsv|json)"),
                "Results go to a folder, or to a name with placeholders, not to '" + name + "'.");
        return with(copy -> copy.results = Optional.of(name));
    }

    /** Records each finished job in GNU Parallel's format. Unless the run resumes, the file is replaced. */
    public Each withJobLog(Path file) {
        return with(copy -> {
            copy.log = Optional.of(file);
            copy.appendsToLog = false;
        });
    }

    /** The same, but always after what the file holds. */
    public Each withAppendedJobLog(Path file) {
        return withJobLog(file).with(copy -> copy.appendsToLog = true);
    }

    /** Skips jobs that the job log, or without one the stored results, show to be done. */
    public Each withResume(Resume resume) {
        return with(copy -> copy.resume = resume);
    }

    /** Prints on these streams, in place of rank 0's standard output and error. */
    public Each withOutput(PrintStream out, PrintStream err) {
        return with(copy -> {
            copy.out = Optional.of(out);
            copy.err = Optional.of(err);
        });
    }

    /** With a listener in place of the count on standard error. All items are then held in memory, to be counted. */
    public Each withProgress(ProgressListener listener) {
        return with(copy -> copy.progress = Optional.of(listener));
    }

    /** Leaves the {@link Result} to the caller: its failures are not printed, and it does not set the exit status. */
    public Each withoutFailureReport() {
        return with(copy -> copy.reportsFailures = false);
    }

    /** Throws if the command has an unsupported replacement string, or an option lacks another. {@link #run} does too. */
    public void check() {
        CommandTemplate.refuseUnsupported(ByteStrings.of(settings.command), settings.hasHeader);
        String results = ByteStrings.of(settings.results.orElse(""));
        for (int at = 0; at < results.length(); at++) {
            Placeholder.refuseUnsupported(results, at, !settings.hasHeader);
        }
        boolean resumesFromResults = settings.resume == Resume.UNFINISHED && settings.results.isPresent();
        if (settings.resume != Resume.NONE && settings.log.isEmpty() && !resumesFromResults) {
            throw new TesseraException("Resuming needs a record of the earlier run.", Remedy.of(CommandOption.JOBLOG));
        }
    }

    /** Runs the jobs. Collective; all ranks must give the same options. */
    public Result run(Communicator world) {
        check();
        var slots = SlotTable.of(world, settings.slots);
        Result result = new Result(0, List.of(), Optional.empty(), 0);
        try (var children = ChildProcesses.on(world);
                var runner = new JobRunner(children, settings)) {
            if (world.rank() == 0) {
                var scheduler = new JobScheduler(settings, slots, children.scratch());
                try (scheduler) {
                    Dispatcher.lead(world, slots.count(0), runner, scheduler);
                }
                result = scheduler.result();
            } else {
                Dispatcher.follow(world, slots.count(world.rank()), runner);
            }
        }
        result = new Result(
                world.broadcast(result.jobs, 0),
                Failure.gather(world, result.failures),
                world.broadcastStrings(result.stopReason.stream().toList(), 0).stream()
                        .findFirst(),
                world.broadcast(result.exitStatus, 0));
        if (settings.reportsFailures) {
            report(world, result);
        }
        return result;
    }

    private void report(Communicator world, Result result) {
        if (world.rank() == 0) {
            if (!result.failures.isEmpty()) {
                settings.err().println(Failure.list(result.failures, result.jobs, "jobs"));
            }
            result.stopReason.ifPresent(settings.err()::println);
        }
        if (result.exitStatus != 0) {
            world.setExitStatus(result.exitStatus);
        }
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new TesseraException(problem);
        }
    }
}
