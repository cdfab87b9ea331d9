package tessera.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import tessera.comm.Communicator;
import tessera.comm.farm.Codec;
import tessera.comm.farm.Failure;
import tessera.comm.farm.ProgressListener;
import tessera.comm.schedule.WorkSharing;

/** One run of {@link Groups#map}: a job for each of this rank's groups, which an idle rank may take over. */
final class GroupJobs<T> implements WorkSharing.Jobs {
    /** A group with more values than this stays where it is. */
    private static final long MOST_MOVED_VALUES = 1 << 24;

    private final Groups groups;
    private final Table table;
    private final Communicator isolated;
    private final Groups.Mapping<T> function;
    private final BiFunction<Group, Failure, T> fallback;
    private final Codec<T> codec;
    private final Packing packing;

    /** The group of each job, largest first. */
    private final int[] order;

    private final List<T> results;

    GroupJobs(Groups groups, Groups.Mapping<T> function, BiFunction<Group, Failure, T> fallback, Codec<T> codec) {
        this.groups = groups;
        this.function = function;
        this.fallback = fallback;
        this.codec = codec;
        table = groups.table();
        isolated = table.communicator().isolated();
        packing = new Packing(table.columns());
        order = largestFirst();
        results = new ArrayList<>(Collections.nCopies(order.length, null));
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
        results.set(order[job], attempt(groups.local(order[job])));
    }

    @Override
    public byte[] pack(int job) {
        return packing.pack(Verbs.withOrigins(groups.local(order[job]).rows()));
    }

    @Override
    public byte[] runPacked(byte[] job) {
        return codec.encoder().apply(attempt(groups.groupOf(table.withRows(isolated, packing.unpack(job)))));
    }

    @Override
    public void accept(int job, byte[] result) {
        results.set(order[job], codec.decoder().apply(result));
    }

    private T attempt(Group group) {
        try {
            return function.apply(group);
        } catch (Exception | AssertionError | StackOverflowError e) {
            return fallback.apply(group, Failure.of(group.toString(), e));
        }
    }

    /** The results of this rank's groups, in key order. Collective. */
    List<T> runAll(ProgressListener progress) {
        WorkSharing.run(table.communicator(), this, progress::update);
        return List.copyOf(results);
    }
}
