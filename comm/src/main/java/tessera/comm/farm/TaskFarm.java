package tessera.comm.farm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.comm.message.Strings;
import tessera.comm.schedule.Dispatcher;
import tessera.comm.schedule.RandomStreams;

/**
 * Maps a function over items, which go to the ranks as they become free. Every rank runs the same program, so all have
 * the items and the function already, and only results travel.
 *
 * {@snippet :
 * List<Double> means = TaskFarm.of(world).withSeed(42)
 *         .map(sizes, Codec.DOUBLE, (size, random) -> random.doubles(size).average().orElseThrow())
 *         .values();
 * }
 */
public final class TaskFarm {
    /** The work for one item. It may use {@code world.isolated()}, but no other communicator. */
    @FunctionalInterface
    public interface Task<T, R> {
        /** Gets a random stream that depends only on the farm's seed and the item's position. */
        R run(T item, RandomGenerator random) throws Exception;
    }

    private static final String NOUN = "items";
    private static final int LONGEST_KEY = 60;

    // A result's last byte says what it is.
    private static final byte VALUE = 0;
    private static final byte CAUSE = 1;

    private final Communicator world;
    private final long seed;
    private final Supplier<ProgressListener> progress;
    private final boolean reportsFailures;

    private TaskFarm(Communicator world, long seed, Supplier<ProgressListener> progress, boolean reportsFailures) {
        this.world = world;
        this.seed = seed;
        this.progress = progress;
        this.reportsFailures = reportsFailures;
    }

    /** A farm with seed 0 that shows progress and failures on standard error. */
    public static TaskFarm of(Communicator world) {
        return new TaskFarm(world, 0, () -> ProgressListener.onStandardError(NOUN), true);
    }

    public TaskFarm withSeed(long value) {
        return new TaskFarm(world, value, progress, reportsFailures);
    }

    public TaskFarm withProgress(ProgressListener listener) {
        return new TaskFarm(world, seed, () -> listener, reportsFailures);
    }

    /** Leaves failures to the caller: they are not printed, and do not set the exit status. */
    public TaskFarm withoutFailureReport() {
        return new TaskFarm(world, seed, progress, false);
    }

    /**
     * Runs the task once for each item. Collective: every rank passes the same items, and gets all the results. An item
     * whose task throws is a {@link Failure}, and the rest go on.
     */
    public <T, R> Harvest<R> map(List<T> items, Codec<R> codec, Task<? super T, ? extends R> task) {
        int fewest = world.allreduce(items.size(), Op.MIN);
        int most = world.allreduce(items.size(), Op.MAX);
        if (fewest != most) {
            throw new TesseraException("Every rank must give a task farm the same items, but they gave from " + fewest
                    + " to " + most + ".");
        }
        List<T> indexed = new ArrayList<>(items);
        var batches = new ItemBatches(most, world.size(), progress.get());
        Dispatcher.Work work = (job, _) -> ItemBatches.work(job, i -> attempt(task, indexed.get(i), i, codec));
        if (world.rank() == 0) {
            Dispatcher.lead(world, 1, work, batches);
        } else {
            Dispatcher.follow(world, 1, work);
        }
        Harvest<R> harvest = share(batches.reports(), indexed, codec);
        if (reportsFailures) {
            Failure.report(world, harvest.failures(), most, NOUN);
        }
        return harvest;
    }

    private <T, R> byte[] attempt(Task<? super T, ? extends R> task, T item, int index, Codec<R> codec) {
        try {
            return marked(codec.encoder().apply(task.run(item, RandomStreams.of(seed, "item " + index))), VALUE);
        } catch (Exception | AssertionError | StackOverflowError e) {
            return marked(Strings.encode(Failure.of("", e).encode()), CAUSE);
        }
    }

    private static byte[] marked(byte[] body, byte kind) {
        byte[] result = Arrays.copyOf(body, body.length + 1);
        result[body.length] = kind;
        return result;
    }

    private <R> Harvest<R> share(List<byte[]> reports, List<?> items, Codec<R> codec) {
        var results = new ArrayList<Optional<R>>();
        var failures = new ArrayList<Failure>();
        for (int k = 0; results.size() < items.size(); k++) {
            byte[] report = world.broadcastBytes(world.rank() == 0 ? reports.get(k) : new byte[0], 0);
            for (byte[] result : ItemBatches.results(report)) {
                byte[] body = Arrays.copyOf(result, result.length - 1);
                if (result[body.length] == VALUE) {
                    results.add(Optional.of(codec.decoder().apply(body)));
                } else {
                    failures.add(Failure.decode(Strings.decode(body)).withKey(key(items, results.size())));
                    results.add(Optional.empty());
                }
            }
        }
        // An item's own text may differ from process to process, as an address does.
        List<String> keys =
                world.broadcastStrings(failures.stream().map(Failure::key).toList(), 0);
        for (int k = 0; k < keys.size(); k++) {
            failures.set(k, failures.get(k).withKey(keys.get(k)));
        }
        return new Harvest<>(List.copyOf(results), List.copyOf(failures));
    }

    private static String key(List<?> items, int index) {
        String text = String.valueOf(items.get(index));
        return "item " + index + " (" + (text.length() > LONGEST_KEY ? text.substring(0, LONGEST_KEY) + "..." : text)
                + ")";
    }
}
