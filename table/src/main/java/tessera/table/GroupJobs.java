package tessera.table;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.comm.farm.ProgressListener;
import tessera.comm.farm.WorkSharing;

/** One run of {@link Groups#apply}: a job for each of this rank's groups, and the joining of their results. */
final class GroupJobs implements WorkSharing.Jobs {
    /** A group with more values than this stays where it is. */
    private static final long MOST_MOVED_VALUES = 1 << 24;

    /** A group's rows, and why it failed if it did. With no columns it has no rows and fits any other. */
    private record Outcome(List<String> names, List<Column> columns, Optional<String> cause) {
        byte[] pack() {
            return Packing.pack(Stream.concat(
                            Stream.of(text(names), text(cause.stream().toList())), columns.stream())
                    .toList());
        }

        static Outcome unpack(byte[] bytes) {
            List<Column> parts = Packing.unpack(bytes);
            return new Outcome(
                    strings(parts.get(0)),
                    parts.subList(2, parts.size()),
                    strings(parts.get(1)).stream().findFirst());
        }

        static Outcome failed(String cause) {
            return new Outcome(List.of(), List.of(), Optional.of(cause));
        }

        Outcome withoutRows() {
            return new Outcome(
                    names,
                    columns.stream().map(column -> column.take(new int[0])).toList(),
                    Optional.empty());
        }

        boolean fits(Outcome other) {
            return names.equals(other.names)
                    && IntStream.range(0, names.size())
                            .allMatch(j -> kind(columns.get(j)).equals(kind(other.columns.get(j))));
        }

        List<String> headings() {
            return IntStream.range(0, names.size())
                    .mapToObj(j -> names.get(j) + " (" + kind(columns.get(j)) + ")")
                    .toList();
        }

        private static String kind(Column column) {
            return column instanceof IntegerColumn integers && integers.width() > 0
                    ? integers.width() + "-digit code"
                    : column.type().toString();
        }

        private static Column text(List<String> values) {
            return TextColumn.of(values.toArray(String[]::new));
        }

        private static List<String> strings(Column column) {
            return IntStream.range(0, column.size())
                    .mapToObj(row -> Objects.requireNonNull(column.text(row)))
                    .toList();
        }
    }

    private final Groups groups;
    private final Table table;
    private final Communicator world;
    private final Communicator isolated;
    private final Groups.Function function;
    private final BiFunction<Group, String, Table> fallback;

    /** The group of each job, largest first. */
    private final int[] order;

    private final Outcome[] outcomes;

    GroupJobs(Groups groups, Groups.Function function, BiFunction<Group, String, Table> fallback) {
        this.groups = groups;
        this.function = function;
        this.fallback = fallback;
        table = groups.table();
        world = table.communicator();
        isolated = world.isolated();
        order = IntStream.range(0, groups.localCount())
                .boxed()
                .sorted(Comparator.comparingInt(group -> -size(group)))
                .mapToInt(group -> group)
                .toArray();
        outcomes = new Outcome[order.length];
    }

    private int size(int group) {
        return groups.start(group + 1) - groups.start(group);
    }

    @Override
    public int count() {
        return order.length;
    }

    @Override
    public int unmovable() {
        int job = 0;
        while (job < order.length && (long) size(order[job]) * table.columns().size() > MOST_MOVED_VALUES) {
            job++;
        }
        return job;
    }

    @Override
    public void run(int job) {
        outcomes[order[job]] = attempt(groups.local(order[job]));
    }

    @Override
    public byte[] pack(int job) {
        int[] rows = IntStream.range(groups.start(order[job]), groups.start(order[job] + 1))
                .toArray();
        var columns = new ArrayList<Column>();
        table.columns().forEach(column -> columns.add(column.take(rows)));
        columns.add(IntegerColumn.of(
                IntStream.of(rows).mapToLong(table.origins()::of).toArray()));
        return Packing.pack(columns);
    }

    @Override
    public byte[] runPacked(byte[] job) {
        List<Column> columns = Packing.unpack(job);
        long[] origins = ((IntegerColumn) columns.removeLast()).values();
        return attempt(groups.groupOf(Verbs.like(table, isolated, columns, origins)))
                .pack();
    }

    @Override
    public void accept(int job, byte[] result) {
        outcomes[order[job]] = Outcome.unpack(result);
    }

    private Outcome attempt(Group group) {
        try {
            Table rows = function.apply(group);
            if (rows.communicator().size() > 1) {
                throw new TesseraException(
                        "A group's result must be a table on one rank. Build it with group.result().");
            }
            return new Outcome(rows.names(), rows.columns(), Optional.empty());
        } catch (Exception | AssertionError | StackOverflowError e) {
            String cause = Failure.causeOf(e);
            Table rows = fallback.apply(group, cause);
            return new Outcome(rows.names(), rows.columns(), Optional.of(cause));
        }
    }

    /** Collective. */
    GroupResults runAll(ProgressListener progress) {
        WorkSharing.run(world, this, progress);
        Outcome pattern = firstWithColumns();
        for (int group = 0; group < outcomes.length; group++) {
            Outcome outcome = outcomes[group];
            if (!outcome.names.isEmpty() && !outcome.fits(pattern)) {
                outcomes[group] = Outcome.failed(outcome.cause.orElse("Its result has the columns " + outcome.headings()
                        + ", but the first group's has " + pattern.headings() + "."));
            }
        }
        return new GroupResults(join(pattern), groups.count(), failures());
    }

    /** The columns of the first result in key order that has any. */
    private Outcome firstWithColumns() {
        Optional<Outcome> mine =
                Stream.of(outcomes).filter(outcome -> !outcome.names.isEmpty()).findFirst();
        int finder = world.allreduce(mine.isPresent() ? world.rank() : world.size() - 1, Op.MIN);
        return Outcome.unpack(world.broadcastBytes(
                mine.orElse(Outcome.failed("")).withoutRows().pack(), finder));
    }

    private Table join(Outcome pattern) {
        List<Integer> filled = IntStream.range(0, outcomes.length)
                .filter(group -> !outcomes[group].names.isEmpty())
                .boxed()
                .toList();
        int[] keyRows = filled.stream()
                .flatMapToInt(group -> IntStream.range(
                                0, outcomes[group].columns.getFirst().size())
                        .map(_ -> groups.start(group)))
                .toArray();
        Table.Builder result = Table.builder(world);
        for (String key : groups.keys()) {
            if (!pattern.names.contains(key)) {
                result.add(key, table.column(key).take(keyRows));
            }
        }
        for (int j = 0; j < pattern.names.size(); j++) {
            var parts = new ArrayList<>(List.of(pattern.columns.get(j)));
            for (int group : filled) {
                parts.add(outcomes[group].columns.get(j));
            }
            result.add(pattern.names.get(j), Column.concat(parts));
        }
        return result.build();
    }

    private List<Failure> failures() {
        var mine = new ArrayList<Failure>();
        for (int group = 0; group < outcomes.length; group++) {
            Optional<String> cause = outcomes[group].cause;
            if (cause.isPresent()) {
                mine.add(new Failure(Group.describe(table, groups.keys(), groups.start(group)), cause.get()));
            }
        }
        return Failure.gather(world, mine);
    }
}
