package tessera.jobs;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.io.arrow.ArrowStreamWriter;
import tessera.io.binary.StoredColumn;
import tessera.table.Groups;
import tessera.table.Table;

/**
 * Streams each rank's groups through one run of a command. The ranks hold consecutive keys, so their outputs end to end
 * are in key order.
 *
 * <p>Nothing tells which group made a run fail, nor which of its rows can be trusted. So its groups go to smaller runs,
 * and a group counts as failed only once it has failed alone. That verdict is the same on any number of ranks.
 */
public final class Apply {
    /** How the command gets its rows. */
    public enum Format {
        CSV,
        ARROW
    }

    /**
     * What to run.
     *
     * @param command a program and its arguments; no shell reads them
     * @param retry whether to look for the groups at fault when a run fails
     */
    public record Plan(List<String> command, Format format, boolean retry) {}

    /**
     * What the runs gave.
     *
     * @param table empty if the command printed nothing
     * @param failures replicated
     */
    public record Result(Optional<Table> table, List<Failure> failures) {}

    /**
     * How far all ranks have come.
     *
     * @param given the groups that the command has been sent, which it may still be working on
     * @param failed those of them that have failed
     * @param repeating whether a run has failed, so that groups are being sent again
     */
    public record Tally(long given, long failed, boolean repeating) {}

    private static final WriteOptions CSV = WriteOptions.DEFAULTS.withGuard(WriteOptions.Guard.ROUND_TRIP);
    private static final int ROWS_PER_WRITE = 1 << 14;
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(10);

    private final Groups groups;
    private final Plan plan;
    private final Children children;
    private final List<StoredColumn> schema;
    private final Pieces pieces;
    private final List<Failure> failures = new ArrayList<>();
    private volatile int given;
    private volatile int failed;
    private volatile boolean repeating;

    private Apply(Groups groups, Plan plan, Children children) {
        this.groups = groups;
        this.plan = plan;
        this.children = children;
        schema = plan.format == Format.ARROW ? StoredColumn.of(groups.table()) : List.of();
        pieces = new Pieces(groups.table());
    }

    /** Collective. {@code progress} hears the same tallies on every rank, a few times a second. */
    public static Result run(Groups groups, Plan plan, Consumer<Tally> progress) throws IOException {
        Communicator world = groups.table().communicator();
        try (var children = new Children(world)) {
            var apply = new Apply(groups, plan, children);
            Watch.run(
                    world,
                    apply::settleAll,
                    () -> new long[] {apply.given, apply.failed, apply.repeating ? 1 : 0},
                    sums -> progress.accept(new Tally(sums[0], sums[1], sums[2] > 0)));
            return new Result(apply.pieces.join(), Failure.gather(world, apply.failures));
        }
    }

    /**
     * Halves the groups of a failed run until the first at fault stands alone, and from there takes runs of 1, 2, 4 and so
     * on. One bad group among n costs about 2 log₂ n starts, and n bad ones cost n.
     */
    private void settleAll() throws IOException, InterruptedException {
        int count = groups.localCount();
        int suspectsEnd = 0;
        Duration hold = Duration.ZERO;
        for (int from = 0, size = count; from < count; ) {
            int to = (int) Math.min(count, (long) from + size);
            long start = System.nanoTime();
            var run = new Run(plan.command, children, !repeating);
            boolean unfed = hold.isPositive() && run.endsWithin(hold);
            Optional<String> cause = attempt(run, from, to);
            hold = Duration.ZERO;
            if (cause.isEmpty()) {
                from = to;
                size = from < suspectsEnd ? Math.ceilDiv(suspectsEnd - from, 2) : (int) Math.min(count, 2L * size);
            } else if (unfed || !plan.retry) {
                // What fails before it is given a byte would fail for every group.
                fail(from, count, (unfed || count == 1 ? "" : "not tried alone; with others, ") + cause.get());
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
                // If the very first group fails, the next run shows whether the command fails with no input at all.
                hold = to == 1 ? holdAfter(Duration.ofNanos(System.nanoTime() - start)) : Duration.ZERO;
            }
            given = from;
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
    private Optional<String> attempt(Run run, int from, int to) throws IOException, InterruptedException {
        try (OutputStream input = run.input()) {
            feed(input, from, to);
        }
        Optional<String> cause = run.failure();
        if (cause.isPresent()) {
            Files.delete(run.output());
            return cause;
        }
        try {
            pieces.add(run.output());
            return Optional.empty();
        } catch (TesseraException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private void feed(OutputStream input, int from, int to) throws IOException {
        if (plan.format == Format.ARROW) {
            var writer = new ArrowStreamWriter(input, schema);
            writer.start();
            for (int group = from; group < to; group++) {
                writer.write(groups.localRows(group, group + 1).columns());
                given = group + 1;
            }
            writer.finish();
            return;
        }
        long step = Math.max(
                1, (long) ROWS_PER_WRITE * groups.localCount() / groups.table().localRowCount());
        for (long group = from; group < to; group += step) {
            Table rows = groups.localRows((int) group, (int) Math.min(to, group + step));
            Tables.write(rows, input, group == from ? CSV : CSV.withoutHeader());
            given = (int) Math.min(to, group + step);
        }
    }
}
