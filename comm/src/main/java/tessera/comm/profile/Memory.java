package tessera.comm.profile;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import javax.management.ListenerNotFoundException;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;

/**
 * What the JVM can tell about memory without a collection, which would spoil the times. The heap in use only grows
 * between collections, so its peak is either just before one of them, or now.
 */
final class Memory implements AutoCloseable {
    private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private final List<GarbageCollectorMXBean> collectors =
            ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
    private final List<String> heapPools = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .map(MemoryPoolMXBean::getName)
            .toList();
    private final long[] collectionsSeen = collectors.stream()
            .mapToLong(GarbageCollectorMXBean::getCollectionCount)
            .toArray();
    private final NotificationListener listener = (_, _) -> noteCollections();
    private long peak;

    Memory() {
        collectors.forEach(
                collector -> ((NotificationEmitter) collector).addNotificationListener(listener, null, null));
    }

    /** All that the calling thread has ever allocated on the heap. */
    long allocatedBytes() {
        return threads.getCurrentThreadAllocatedBytes();
    }

    /** The most of the process's heap that was in use at any time since the last call. */
    synchronized long takePeak() {
        long now = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        noteCollections(); // the notice of the latest one may still be on its way
        long bytes = Math.max(peak, now);
        peak = now;
        return bytes;
    }

    private synchronized void noteCollections() {
        for (int c = 0; c < collectionsSeen.length; c++) {
            GarbageCollectorMXBean collector = collectors.get(c);
            GcInfo last = collector.getCollectionCount() > collectionsSeen[c] ? collector.getLastGcInfo() : null;
            if (last != null) {
                collectionsSeen[c] = last.getId();
                long before = last.getMemoryUsageBeforeGc().entrySet().stream()
                        .filter(pool -> heapPools.contains(pool.getKey()))
                        .mapToLong(pool -> pool.getValue().getUsed())
                        .sum();
                peak = Math.max(peak, before);
            }
        }
    }

    @Override
    public void close() {
        try {
            for (GarbageCollectorMXBean collector : collectors) {
                ((NotificationEmitter) collector).removeNotificationListener(listener);
            }
        } catch (ListenerNotFoundException e) {
            throw new IllegalStateException("closed twice", e);
        }
    }
}
