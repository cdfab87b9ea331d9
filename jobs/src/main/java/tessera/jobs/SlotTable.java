package tessera.jobs;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Resources;

/**
 * The numbers of all job slots, and which of them are free. They count from 1, node by node, and a node's ranks take turns
 * in owning its slots. So a slot's number modulo the slots of a node can choose one of that node's devices.
 */
final class SlotTable {
    private final int[] nodes;
    private final int[] counts;
    private final int nodeCount;
    private final List<TreeSet<Integer>> free = new ArrayList<>();

    /** Both arrays have an entry for each rank: its node, which is the lowest rank there, and that node's slots. */
    SlotTable(int[] nodes, int[] slotsOnNode) {
        this.nodes = nodes;
        IntStream.of(nodes).forEach(_ -> free.add(new TreeSet<>()));
        int[] distinct = IntStream.of(nodes).distinct().toArray();
        nodeCount = distinct.length;
        int number = 1;
        for (int node : distinct) {
            int[] ranks = IntStream.range(0, nodes.length)
                    .filter(rank -> nodes[rank] == node)
                    .toArray();
            for (int slot = 0; slot < slotsOnNode[node]; slot++) {
                free.get(ranks[slot % ranks.length]).add(number++);
            }
        }
        counts = free.stream().mapToInt(TreeSet::size).toArray();
    }

    /** Collective. */
    static SlotTable of(Communicator world, Slots slots) {
        Resources resources = world.resources();
        int[] nodes = world.allgather(resources.node());
        int[] neighbours = IntStream.range(0, nodes.length)
                .filter(rank -> nodes[rank] == resources.node())
                .toArray();
        // After a split, the rank that names a node need not be in this communicator.
        return new SlotTable(
                world.allgather(neighbours[0]),
                world.allgather(slots.onNode(resources.coresOnNode(), neighbours.length)));
    }

    /** How many slots a rank owns, which may be none. */
    int count(int rank) {
        return counts[rank];
    }

    int nodeOf(int rank) {
        return nodes[rank];
    }

    int nodeCount() {
        return nodeCount;
    }

    /** The lowest free slot of a rank that has one. */
    int lowestFree(int rank) {
        return free.get(rank).first();
    }

    void occupy(int rank, int slot) {
        free.get(rank).remove(slot);
    }

    void release(int rank, int slot) {
        free.get(rank).add(slot);
    }
}
