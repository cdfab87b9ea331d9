package tessera.jobs;

import java.util.List;
import java.util.Optional;
import tessera.comm.Communicator;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.jobs.apply.GroupRuns;
import tessera.jobs.process.ChildProcesses;
import tessera.table.Groups;
import tessera.table.Table;

/**
 * Streams each rank's groups through one run of a program, and joins the tables that the runs print. An instance never
 * changes; each {@code with} method returns a new one.
 *
 * {@snippet :
 * Table forecasts = Apply.of("Rscript", "ets.R").run(sales.partitionBy("shop")).table().orElseThrow();
 * }
 *
 * <p>Each group is sent once. When a run fails, none of its output is kept and all its groups count as failed.
 */
public final class Apply {
    /** How the program gets its rows. It may print either format. */
    public enum Format {
        /** One header line, then the rows of all groups. */
        CSV,
        /** An IPC stream with one record batch for each group. */
        ARROW
    }

    /**
     * What the runs gave.
     *
     * @param table distributed, in the order of the groups; empty if no run that succeeded printed anything
     * @param failures the groups that have no rows in it because a run failed, the same on all ranks
     */
    public record Result(Optional<Table> table, List<Failure> failures) {}

    /** Hears, on every rank and a few times a second, how far all ranks have come. */
    @FunctionalInterface
    public interface Listener {
        /**
         * Takes the counts.
         *
         * @param sent the groups that the program has been sent, which it may still be working on
         * @param failed those of them that have failed
         */
        void update(long sent, long failed);
    }

    private final List<String> command;
    private final Format format;
    private final boolean retries;
    private final Listener listener;
    private final boolean reportsFailures;

    private Apply(List<String> command, Format format, boolean retries, Listener listener, boolean reportsFailures) {
        this.command = command;
        this.format = format;
        this.retries = retries;
        this.listener = listener;
        this.reportsFailures = reportsFailures;
    }

    /** A program and its arguments, which no shell reads. */
    public static Apply of(String... command) {
        if (command.length == 0) {
            throw new TesseraException("Give a program to run.");
        }
        return new Apply(List.of(command), Format.CSV, false, (_, _) -> {}, true);
    }

    public Apply withFormat(Format other) {
        return new Apply(command, other, retries, listener, reportsFailures);
    }

    /**
     * Sends the groups of a failed run again in smaller runs, so that a group fails only if it fails alone. Whatever else the
     * program does for a group may then happen more than once.
     */
    public Apply withRetry() {
        return new Apply(command, format, true, listener, reportsFailures);
    }

    public Apply withProgress(Listener other) {
        return new Apply(command, format, retries, other, reportsFailures);
    }

    /** Leaves failures to the caller: they are not printed, and do not set the exit status. */
    public Apply withoutFailureReport() {
        return new Apply(command, format, retries, listener, false);
    }

    /** Collective. Throws on all ranks if the program cannot start, or its output cannot be held or joined. */
    public Result run(Groups groups) {
        Communicator world = groups.table().communicator();
        Remedy retry = Remedy.of(CommandOption.RETRY).when("To find the groups at fault by sending them again");
        try (var children = ChildProcesses.on(world)) {
            var runs = new GroupRuns(groups, command, format == Format.ARROW, children);
            List<Failure> failures =
                    retries ? runs.isolateFailures(listener::update) : runs.once(listener::update, retry);
            var result = new Result(runs.table(), failures);
            if (reportsFailures) {
                Failure.report(world, failures, groups.count(), "groups");
            }
            return result;
        }
    }
}
