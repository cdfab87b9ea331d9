package tessera.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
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
        order = largestFirst();
        outcomes = new Outcome[order.length];
    }

    private int[] largestFirst() {
        var sizeAndGroup = new long[groups.localCount()];
        for (int group = 0; group < sizeAndGroup.length; group++) {
            sizeAndGroup[group] = (long) -size(group) << Integer.SIZE | group;
        }
        Arrays.sort(sizeAndGroup);
        var sorted = new int[sizeAndGroup.length];
        for (int job = 0; job < sorted.length; job++) {
            sorted[job] = (int) sizeAndGroup[job];
        }
        return sorted;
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
        return Packing.pack(Verbs.withOrigins(groups.local(order[job]).rows()));
    }

    @Override
    public byte[] runPacked(byte[] job) {
        return attempt(groups.groupOf(Verbs.like(table, isolated, Packing.unpack(job))))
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
            Failure failure = Failure.of("", e);
            Table rows = fallback.apply(group, failure.cause());
            return new Outcome(rows.names(), rows.columns(), Optional.of(failure));
        }
    }

    /** Collective. */
    GroupResults runAll(ProgressListener progress) {
        WorkSharing.run(world, this, progress);
        Outcome pattern = firstWithColumns();
        for (int group = 0; group < outcomes.length; group++) {
            Outcome outcome = outcomes[group];
            if (!outcome.names().isEmpty() && !outcome.fits(pattern)) {
                outcomes[group] = Outcome.failed(outcome.failure()
                        .orElse(new Failure("", "Its result has the columns " + outcome.headings() + ", but the first group's has "
                                + pattern.headings() + ".")));
            }
        }
        return new GroupResults(join(pattern), groups.count(), failures());
    }

    /** The columns of the first result in key order that has any. */
    private Outcome firstWithColumns() {
        Optional<Outcome> mine = Stream.of(outcomes)
                .filter(outcome -> !outcome.names().isEmpty())
                .findFirst();
        int finder = world.allreduce(mine.isPresent() ? world.rank() : world.size() - 1, Op.MIN);
        return Outcome.unpack(world.broadcastBytes(
                mine.orElse(Outcome.failed(new Failure("", ""))).withoutRows().pack(), finder));
    }

    private Table join(Outcome pattern) {
        int rows = 0;
        for (Outcome outcome : outcomes) {
            rows = Math.addExact(rows, outcome.rowCount());
        }
        var keyRows = new int[rows];
        for (int group = 0, at = 0; group < outcomes.length; at += outcomes[group++].rowCount()) {
            Arrays.fill(keyRows, at, at + outcomes[group].rowCount(), groups.start(group));
        }
        Table.Builder result = Table.builder(world);
        for (String key : groups.keys()) {
            if (!pattern.names().contains(key)) {
                result.add(key, table.column(key).take(keyRows));
            }
        }
        for (int j = 0; j < pattern.names().size(); j++) {
            var parts = new ArrayList<>(List.of(pattern.columns().get(j)));
            for (Outcome outcome : outcomes) {
                if (outcome.rowCount() > 0) {
                    parts.add(outcome.columns().get(j));
                }
            }
            result.add(pattern.names().get(j), Column.concat(parts));
        }
        return result.build();
    }

    private List<Failure> failures() {
        var mine = new ArrayList<Failure>();
        for (int group = 0; group < outcomes.length; group++) {
            Optional<Failure> failure = outcomes[group].failure();
            if (failure.isPresent()) {
                mine.add(failure.get().withKey(Group.describe(table, groups.keys(), groups.start(group))));
            }
        }
        return Failure.gather(world, mine);
    }
}
