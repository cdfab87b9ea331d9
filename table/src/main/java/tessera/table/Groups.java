package tessera.table;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.comm.farm.Codec;
import tessera.comm.farm.Failure;
import tessera.comm.farm.ProgressListener;

/**
 * A table cut into groups by {@link Table#partitionBy}. Each group lies whole on one rank with its rows in their
 * original order, and the groups follow one another in key order, so no result depends on the number of ranks. Numbers
 * sort by value, a factor by its levels, and other text by code point. Missing is a key like any other, and comes last.
 *
 * {@snippet :
 * Table peaks = sales.partitionBy("shop").summarise(Aggregate.count(), Aggregate.max("customers"));
 * }
 */
public final class Groups {
    /** The work for one group. It runs on any rank, and may use no communicator but that of the group's rows. */
    @FunctionalInterface
    public interface Function {
        /** Returns any number of rows, with the same columns for every group. */
        Table apply(Group group) throws Exception;
    }

    /** A {@link Function} whose result is a value of any type. */
    @FunctionalInterface
    public interface Mapping<T> {
        T apply(Group group) throws Exception;
    }

    private record Settings(long seed, Supplier<ProgressListener> progress, boolean reportsFailures) {}

    private static final String NOUN = "groups";

    private final Table table;
    private final List<String> keys;
    private final int[] starts;
    private final long count;
    private final Settings settings;

    private Groups(Table table, List<String> keys, int[] starts, long count, Settings settings) {
        this.table = table;
        this.keys = keys;
        this.starts = starts;
        this.count = count;
        this.settings = settings;
    }

    static Groups of(Table given, List<String> names) {
        if (names.isEmpty()) {
            throw new TesseraException("Name at least one column to group by.");
        }
        List<String> keys = names.stream().map(given::resolve).distinct().toList();
        Communicator world = given.communicator();
        var memory = new GroupingMemory(given);
        Table table = memory.load();
        return world.measure("partition", 0, () -> {
            Partition sorted = Partition.of(table, keys, memory);
            return new Groups(
                    sorted.table(),
                    keys,
                    sorted.starts(),
                    world.allreduce(sorted.starts().length - 1L, Op.SUM),
                    new Settings(0, () -> ProgressListener.onStandardError(NOUN), true));
        });
    }

    /** All rows, sorted by key. No rank has more than its even share plus the largest group. */
    public Table table() {
        return table;
    }

    /** The names of the key columns. */
    public List<String> keys() {
        return keys;
    }

    /** The number of groups on all ranks together. */
    public long count() {
        return count;
    }

    public int localCount() {
        return starts.length - 1;
    }

    /** One of this rank's groups. */
    public Group local(int group) {
        return groupOf(localRows(group, group + 1));
    }

    /** The rows of this rank's groups from {@code from} up to {@code to}, as a table on this rank alone. */
    public Table localRows(int from, int to) {
        return table.slice(starts[from], starts[to]);
    }

    /**
     * One group's rows, dealt evenly and in order to all ranks, for work that is too large for one. Collective.
     *
     * @param group its index among the groups of the rank {@code owner}; the other ranks' value is ignored
     */
    public Table spread(int owner, int group) {
        Communicator world = table.communicator();
        Table rows = world.rank() == owner ? localRows(group, group + 1) : table.slice(0, 0);
        long count = rows.localRowCount();
        IntFunction<int[]> share =
                rank -> IntStream.range((int) (count * rank / world.size()), (int) (count * (rank + 1) / world.size()))
                        .toArray();
        return rows.withRows(world, RowExchange.move(world, Verbs.withOrigins(rows), share));
    }

    /** With another seed than 0 for {@link Group#random}. */
    public Groups withSeed(long seed) {
        return with(new Settings(seed, settings.progress, settings.reportsFailures));
    }

    /** With a listener in place of the count on standard error. */
    public Groups withProgress(ProgressListener listener) {
        return with(new Settings(settings.seed, () -> listener, settings.reportsFailures));
    }

    /** Leaves failures to the caller: they are not printed, and do not set the exit status. */
    public Groups withoutFailureReport() {
        return with(new Settings(settings.seed, settings.progress, false));
    }

    private Groups with(Settings changed) {
        return new Groups(table, keys, starts, count, changed);
    }

    /** A row for each group: its key, then the aggregates. Collective, but no rows move. */
    public Table summarise(Aggregate... aggregates) {
        Communicator world = table.communicator();
        Table.Builder result = Table.builder(world);
        int[] firstRows = Arrays.copyOf(starts, localCount());
        keys.forEach(key -> result.add(key, table.column(key).take(firstRows)));
        for (Aggregate aggregate : aggregates) {
            result.add(aggregate.name, world.agree(() -> aggregate.reduction.apply(table, starts)));
        }
        return result.build();
    }

    /**
     * Applies a function to each group. Collective. Large groups start first, and a rank that runs out takes over others'.
     * The key columns that the function does not return are put in front. A group for which it throws gives no rows and
     * a {@link Failure}, and the rest go on.
     */
    public GroupResults apply(Function function) {
        return apply(function, (group, _) -> group.result().build());
    }

    /** The same, where a group that fails still gets the rows that {@code fallback} makes of it and of the cause. */
    public GroupResults apply(Function function, BiFunction<Group, String, Table> fallback) {
        return new GroupTables(this, function, fallback).joined();
    }

    /**
     * Like {@link #apply}, for results that are not tables. Returns those of this rank's groups, in key order. Collective.
     *
     * @param fallback gives the result of a group for which the function throws
     * @param codec carries a result back from a rank that took the group over
     */
    public <T> List<T> map(Mapping<T> function, BiFunction<Group, Failure, T> fallback, Codec<T> codec) {
        return table.communicator()
                .measure(
                        "apply to groups",
                        0,
                        () -> new GroupJobs<>(this, function, fallback, codec).runAll(settings.progress.get()));
    }

    /** All ranks' failures, which are also reported unless {@link #withoutFailureReport} was asked for. Collective. */
    public List<Failure> gatherFailures(List<Failure> mine) {
        List<Failure> all = Failure.gather(table.communicator(), mine);
        if (settings.reportsFailures) {
            Failure.report(table.communicator(), all, count, NOUN);
        }
        return all;
    }

    Group groupOf(Table rows) {
        return new Group(rows, keys, settings.seed);
    }

    int start(int group) {
        return starts[group];
    }

    @Override
    public String toString() {
        return count + " groups by " + String.join(", ", keys) + " of a " + table;
    }
}
