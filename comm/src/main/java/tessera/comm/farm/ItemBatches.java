package tessera.comm.farm;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import tessera.comm.schedule.Dispatcher;

/**
 * Deals out the numbers of a farm's items in runs, which grow while items prove quick so that messages cost little. A
 * rank gives back what is left of a run after a few milliseconds, so slow items never queue behind one another.
 */
final class ItemBatches implements Dispatcher.JobQueue {
    private static final long TURN_NANOS = 10_000_000;
    private static final int LARGEST_REPORT_BYTES = 1 << 20;

    private final int count;
    private final int ranks;
    private final ProgressListener progress;

    /** From the first item of each run that is still to do, to its end. */
    private final TreeMap<Integer, Integer> waiting = new TreeMap<>();

    private final TreeMap<Integer, byte[]> reports = new TreeMap<>();
    private int length = 1;
    private int done;

    ItemBatches(int count, int ranks, ProgressListener progress) {
        this.count = count;
        this.ranks = ranks;
        this.progress = progress;
        if (count > 0) {
            waiting.put(0, count);
        }
    }

    /** Works on a run for one turn. The report is the run, where the work stopped, and each result behind its length. */
    static byte[] work(byte[] job, IntFunction<byte[]> item) {
        var run = ByteBuffer.wrap(job);
        int from = run.getInt();
        int to = run.getInt();
        var results = new ByteArrayOutputStream();
        long start = System.nanoTime();
        int stop = from;
        do {
            byte[] result = item.apply(stop++);
            results.writeBytes(ints(result.length));
            results.writeBytes(result);
        } while (stop < to && System.nanoTime() - start < TURN_NANOS && results.size() < LARGEST_REPORT_BYTES);
        boolean quick = stop == to && System.nanoTime() - start < TURN_NANOS / 2;
        byte[] head = ints(from, to, stop, quick ? 1 : 0);
        return ByteBuffer.allocate(head.length + results.size())
                .put(head)
                .put(results.toByteArray())
                .array();
    }

    /** The results in one of the {@link #reports}. */
    static List<byte[]> results(byte[] report) {
        var buffer = ByteBuffer.wrap(report).position(4 * Integer.BYTES);
        var results = new ArrayList<byte[]>();
        while (buffer.hasRemaining()) {
            var result = new byte[buffer.getInt()];
            buffer.get(result);
            results.add(result);
        }
        return results;
    }

    /** In the items' order. */
    List<byte[]> reports() {
        return List.copyOf(reports.values());
    }

    @Override
    public Optional<byte[]> nextJob(int rank) {
        Map.Entry<Integer, Integer> run = waiting.pollFirstEntry();
        if (run == null) {
            return Optional.empty();
        }
        int from = run.getKey();
        int to = from + Math.min(run.getValue() - from, Math.clamp((count - done) / (4 * ranks), 1, length));
        if (to < run.getValue()) {
            waiting.put(to, run.getValue());
        }
        return Optional.of(ints(from, to));
    }

    @Override
    public boolean isExhausted() {
        return waiting.isEmpty();
    }

    @Override
    public void accept(byte[] report) {
        var head = ByteBuffer.wrap(report);
        int from = head.getInt();
        int to = head.getInt();
        int stop = head.getInt();
        length = (stop - from) * (head.getInt() == 1 ? 2 : 1);
        if (stop < to) {
            waiting.put(stop, to);
        }
        reports.put(from, report);
        done += stop - from;
        progress.update(done, count);
    }

    private static byte[] ints(int... values) {
        var buffer = ByteBuffer.allocate(values.length * Integer.BYTES);
        buffer.asIntBuffer().put(values);
        return buffer.array();
    }
}
