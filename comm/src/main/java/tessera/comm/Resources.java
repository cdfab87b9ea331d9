package tessera.comm;

import java.util.Objects;
import tessera.comm.job.Settings;

/**
 * One rank's share of its node.
 *
 * @param heapBytes the process's largest heap, divided among the ranks that live in it
 * @param threads how many BLAS threads the rank should use: its share of the cores, or the property {@code tessera.threads}
 * @param ranksOnNode how many ranks of the job run on this node
 * @param node the lowest of those ranks, which thus names the node
 * @param coresOnNode how many cores those ranks may use between them
 */
public record Resources(long heapBytes, int threads, int ranksOnNode, int node, int coresOnNode) {
    /** For ranks that are all threads of this process. */
    static Resources ofThreads(Settings settings, int ranks) {
        int cores = Runtime.getRuntime().availableProcessors();
        return of(settings, ranks, ranks, cores / ranks, 0, cores);
    }

    static Resources of(Settings settings, int ranksInProcess, int ranksOnNode, int cores, int node, int coresOnNode) {
        return new Resources(
                Runtime.getRuntime().maxMemory() / ranksInProcess,
                Objects.requireNonNullElse(settings.threads(), Math.max(1, cores)),
                ranksOnNode,
                node,
                coresOnNode);
    }

    Resources withOneThread() {
        return new Resources(heapBytes, 1, ranksOnNode, node, coresOnNode);
    }
}
