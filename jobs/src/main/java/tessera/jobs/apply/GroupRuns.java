package tessera.jobs.apply;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import tessera.comm.Communicator;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.io.binary.StoredColumn;
import tessera.io.ipc.IpcWriter;
import tessera.jobs.process.ChildProcesses;
import tessera.jobs.process.ScratchFolder;
import tessera.table.Groups;
import tessera.table.Table;

/**
 * The runs of a command over one rank's groups. The ranks hold consecutive keys, so their outputs end to end are in key
 * order. A failed run tells neither which group was at fault nor which of its rows can be trusted, so a run's output is
 * kept whole or not at all.
 */
public final class GroupRuns {
    private static final WriteOptions CSV = WriteOptions.DEFAULTS.withGuard(WriteOptions.Guard.ROUND_TRIP);
    private static final int ROWS_PER_WRITE = 1 << 14;
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(10);

    private final Groups groups;
    private final Communicator world;
    private final List<String> command;
    private final ChildProcesses children;
    private final Optional<List<StoredColumn>> arrowSchema;
    private final List<CommandOutput> outputs = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private volatile int sent;
    private volatile int failed;

    /** Collective. */
    public GroupRuns(Groups groups, List<String> command, boolean sendsArrow, ChildProcesses children) {
        this.groups = groups;
        this.command = command;
        this.children = children;
        world = groups.table().communicator();
        arrowSchema = sendsArrow ? Optional.of(StoredColumn.of(groups.table())) : Optional.empty();
    }

    /**
     * Sends all groups to one run on each rank, and returns all ranks' failures. Collective.
     *
     * @param progress hears how many groups have been sent, and how many have failed
     * @param retry is added to the last failure of a run that had several groups
     */
    public List<Failure> once(BiConsumer<Long, Long> progress, Remedy retry) {
        int count = groups.localCount();
        return perform(progress, () -> {
            Optional<String> cause =
                    count == 0 ? Optional.empty() : attempt(new CommandRun(command, children, true), 0, count);
            if (cause.isPresent() && count == 1) {
                fail(0, count, cause.get());
            } else if (cause.isPresent()) {
                fail(0, count, "in a run of " + count + " groups, " + cause.get());
                Failure last = failures.removeLast();
                String stop = last.problem().endsWith(".") ? "" : ".";
                failures.add(new Failure(last.key(), last.problem() + stop, List.of(retry)));
            }
        });
    }

    /** The same, where a group counts as failed only once it has failed alone. That is the same on any number of ranks. */
    public List<Failure> isolateFailures(BiConsumer<Long, Long> progress) {
        return perform(progress, this::bisect);
    }

    /** What the runs that succeeded have printed, if anything. Collective. */
    public Optional<Table> table() {
        return OutputJoiner.join(groups, outputs);
    }

    private List<Failure> perform(BiConsumer<Long, Long> progress, BackgroundWork.Work work) {
        BackgroundWork.run(world, work, () -> new long[] {sent, failed}, sums -> progress.accept(sums[0], sums[1]));
        return Failure.gather(world, failures);
    }

    /**
     * Halves the groups of a failed run until the first at fault stands alone, and from there takes runs of 1, 2, 4 and so
     * on. One bad group among n costs about 2 log₂ n starts, and n bad ones cost n.
     */
    private void bisect() throws IOException, InterruptedException {
        int count = groups.localCount();
        int suspectsEnd = 0;
        boolean repeating = false;
        Duration hold = Duration.ZERO;
        for (int from = 0, size = count; from < count; ) {
            int to = (int) Math.min(count, (long) from + size);
            long start = System.nanoTime();
            var run = new CommandRun(command, children, !repeating);
            boolean endedUnfed = hold.isPositive() && run.endsWithin(hold);
            Optional<String> cause = attempt(run, from, to);
            hold = Duration.ZERO;
            if (cause.isEmpty()) {
                from = to;
                size = from < suspectsEnd ? Math.ceilDiv(suspectsEnd - from, 2) : (int) Math.min(count, 2L * size);
            } else if (endedUnfed) {
                // What fails before it is given a byte would fail for every group.
                fail(from, count, cause.get());
                from = count;
            } else if (to - from > 1) {
                suspectsEnd = to;
                size = (to - from) / 2;
                repeating = true;
            } else {
                fail(from, to, cause.get());
                from = to;
                suspectsEnd = to;
                size = 1;
                // If the first group fails, the next run's input is held back, to see if it fails without any.
                hold = to == 1 ? holdAfter(Duration.ofNanos(System.nanoTime() - start)) : Duration.ZERO;
            }
            sent = from;
        }
    }

    private static Duration holdAfter(Duration failedRun) {
        return Collections.min(List.of(failedRun.multipliedBy(2).plusMillis(200), LONGEST_HOLD));
    }

    private void fail(int from, int to, String cause) {
        for (int group = from; group < to; group++) {
            failures.add(new Failure(groups.local(group).toString(), cause));
        }
        failed = failures.size();
    }

    /** Keeps a run's output, or returns why it failed. */
    private Optional<String> attempt(CommandRun run, int from, int to) throws IOException, InterruptedException {
        try (OutputStream input = run.input()) {
            feed(input, from, to);
        }
        Optional<String> cause = run.failure();
        if (cause.isEmpty()) {
            try {
                outputs.addAll(OutputParser.read(run.output(), new GroupRange(groups, from, to), children.scratch()));
            } catch (TesseraException e) {
                return Optional.of(e.problem());
            } catch (IOException e) {
                throw ScratchFolder.failure(e);
            }
        }
        return cause;
    }

    private void feed(OutputStream input, int from, int to) throws IOException {
        if (arrowSchema.isPresent()) {
            var writer = new IpcWriter(input, arrowSchema.get());
            writer.start();
            for (int group = from; group < to; group++) {
                writer.write(groups.localRows(group, group + 1).columns());
                sent = group + 1;
            }
            writer.finish();
            return;
        }
        long step = Math.max(
                1, (long) ROWS_PER_WRITE * groups.localCount() / groups.table().localRowCount());
        for (long group = from; group < to; group += step) {
            Table rows = groups.localRows((int) group, (int) Math.min(to, group + step));
            Tables.write(rows, input, group == from ? CSV : CSV.withoutHeader());
            sent = (int) Math.min(to, group + step);
        }
    }
}
