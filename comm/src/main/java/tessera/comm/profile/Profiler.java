package tessera.comm.profile;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tessera.comm.transport.Counters;

/** One rank's record of the operations that it has run. An operation inside another is listed under it. */
public final class Profiler implements AutoCloseable {
    /** Later operations still count in the totals, but are left off the timeline. */
    private static final int MOST_EVENTS = 100_000;

    /** The sums over all runs of one operation on one rank, and the most memory that any of them took. */
    static final class Totals {
        long calls;
        long nanos;
        long waitNanos;
        long bytes;
        long messages;
        long mostAllocated;
        long peakHeap;
        double flops;
    }

    /** One run of an operation; its start is on the node's clock. */
    record Event(String operation, long startMicros, long nanos, long waitNanos, long bytes, long messages) {}

    private final Counters counters;
    private final Map<List<String>, Totals> totals = new LinkedHashMap<>();
    private final List<Event> events = new ArrayList<>();
    private final List<String> path = new ArrayList<>();
    private final Memory memory = new Memory();

    /** The peak so far of the innermost operation under way. */
    private long peakHeap;

    public Profiler(Counters counters) {
        this.counters = counters;
    }

    public <T extends @Nullable Object> T measure(String operation, double flops, Supplier<T> work) {
        Runnable end = begin(operation, flops);
        try {
            return work.get();
        } finally {
            end.run();
        }
    }

    /** Starts an operation, and returns what ends it. */
    public Runnable begin(String operation, double flops) {
        path.add(operation);
        Totals sums = totals.computeIfAbsent(List.copyOf(path), _ -> new Totals());
        long outerPeak = Math.max(peakHeap, memory.takePeak());
        peakHeap = 0;
        long allocated = memory.allocatedBytes();
        long waitNanos = counters.waitNanos();
        long bytes = counters.bytesReceived();
        long messages = counters.messagesReceived();
        long startMicros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        long start = System.nanoTime();
        return () -> {
            var event = new Event(
                    operation,
                    startMicros,
                    System.nanoTime() - start,
                    counters.waitNanos() - waitNanos,
                    counters.bytesReceived() - bytes,
                    counters.messagesReceived() - messages);
            sums.mostAllocated = Math.max(sums.mostAllocated, memory.allocatedBytes() - allocated);
            peakHeap = Math.max(peakHeap, memory.takePeak());
            sums.peakHeap = Math.max(sums.peakHeap, peakHeap);
            peakHeap = Math.max(peakHeap, outerPeak);
            add(event, flops, sums);
            path.removeLast();
        };
    }

    /** By the path of operations that led to each, in order of first use. */
    Map<List<String>, Totals> totals() {
        return totals;
    }

    List<Event> events() {
        return events;
    }

    private void add(Event event, double flops, Totals sums) {
        sums.calls++;
        sums.nanos += event.nanos();
        sums.waitNanos += event.waitNanos();
        sums.bytes += event.bytes();
        sums.messages += event.messages();
        sums.flops += flops;
        if (events.size() < MOST_EVENTS || path.size() == 1) {
            events.add(event);
        }
    }

    @Override
    public void close() {
        memory.close();
    }
}
