package tessera.comm;

/**
 * One rank's share of its node.
 *
 * @param heapBytes the process's largest heap, divided among the ranks that live in it
 * @param threads how many BLAS threads the rank should use: its share of the cores, or the property {@code tessera.threads}
 * @param ranksOnNode how many ranks of the job run on this node
 */
public record Resources(long heapBytes, int threads, int ranksOnNode) {
    /** For ranks that are all threads of this process. */
    static Resources ofThreads(int ranks) {
        return of(ranks, ranks, Runtime.getRuntime().availableProcessors() / ranks);
    }

    static Resources of(int ranksInProcess, int ranksOnNode, int cores) {
        return new Resources(
                Runtime.getRuntime().maxMemory() / ranksInProcess,
                Settings.threads().orElse(Math.max(1, cores)),
                ranksOnNode);
    }
}
