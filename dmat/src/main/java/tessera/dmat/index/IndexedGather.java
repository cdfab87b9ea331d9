package tessera.dmat.index;

import java.util.Arrays;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Strides;
import tessera.grid.Axis;
import tessera.grid.redistribution.StridedArray;

/**
 * Fetches rows from their owners on an axis. Each rank asks for what it wants, in any order and with repeats, in rounds of
 * about a MB: so no rank sees all the requests, or more of the matrix than it asks for.
 */
final class IndexedGather {
    /** About how many entries a rank asks for in one round. */
    private static final int ROUND = 1 << 17;

    private final Axis axis;
    private final Communicator comm;
    private final Tile source;
    private double[] outgoing = {};
    private double[] incoming = {};

    /** This rank's rows are those of a tile. All ranks of the axis's team hold the same columns. */
    IndexedGather(Axis axis, Tile source) {
        this.axis = axis;
        this.comm = axis.team().comm();
        this.source = source;
    }

    /** Overwrites row k of the target with the global row {@code wanted[k]}, and returns the target. Collective. */
    Tile fetch(long[] wanted, Tile target) {
        fetch(wanted, firstIndices(wanted.length), target);
        return target;
    }

    /** The same for row {@code places[k]} of the target. */
    void fetch(long[] wanted, int[] places, Tile target) {
        // A round reads along the array: all columns of a few rows, or a few columns of all rows.
        int perRound = source.isTransposed() ? Math.max(1, ROUND / Math.max(1, source.cols())) : ROUND;
        int most = comm.allreduce(wanted.length, Op.MAX);
        for (long first = 0; first < most; first += perRound) {
            int from = (int) Math.min(wanted.length, first);
            int to = (int) Math.min(wanted.length, first + perRound);
            var requests = new Requests(wanted, places, from, to);
            int width = source.isTransposed() ? source.cols() : ROUND / Math.min(most, ROUND);
            for (int left = 0, right; left < source.cols(); left = right) {
                right = left + Math.min(width, source.cols() - left);
                requests.deliver(source.cols(left, right), target.cols(left, right));
            }
        }
    }

    /** For each rank of the team, the rows here that it wants, and the places here for the rows that it has. */
    private final class Requests {
        private final int[][] served = new int[comm.size()][];
        private final int[][] filled = new int[comm.size()][];

        Requests(long[] wanted, int[] places, int from, int to) {
            int[] owners = new int[to - from];
            int[] counts = new int[comm.size()];
            for (int k = from; k < to; k++) {
                owners[k - from] = axis.isWhole() ? 0 : axis.owner(wanted[k]);
                counts[owners[k - from]]++;
            }
            int[][] asked = new int[comm.size()][];
            int[] toServe = new int[comm.size()];
            comm.alltoall(Slice.of(counts), Slice.of(toServe));
            for (int peer = 0; peer < comm.size(); peer++) {
                asked[peer] = new int[counts[peer]];
                filled[peer] = new int[counts[peer]];
                served[peer] = new int[toServe[peer]];
            }
            int[] next = new int[comm.size()];
            for (int k = from; k < to; k++) {
                int owner = owners[k - from];
                asked[owner][next[owner]] = (int) (axis.isWhole() ? wanted[k] : axis.countBelow(owner, wanted[k]));
                filled[owner][next[owner]++] = places[k];
            }
            comm.alltoall(slices(asked), slices(served));
        }

        void deliver(Tile from, Tile to) {
            Strides.forCopying(from)
                    .copyRows(served[comm.rank()], Strides.forCopying(to), filled[comm.rank()], from.cols());
            if (comm.size() == 1) {
                return;
            }
            int[] sent = entries(served, from.cols());
            int[] received = entries(filled, from.cols());
            outgoing = atLeast(sent, outgoing);
            incoming = atLeast(received, incoming);
            int packed = 0;
            for (int peer = 0; peer < comm.size(); packed += sent[peer++]) {
                if (sent[peer] > 0) {
                    int count = served[peer].length;
                    Strides.forCopying(from)
                            .copyRows(
                                    served[peer],
                                    message(outgoing, packed, count, from),
                                    firstIndices(count),
                                    from.cols());
                }
            }
            comm.alltoall(Slice.of(outgoing, 0, packed), sent, Slice.of(incoming, 0, sum(received)), received);
            for (int peer = 0, start = 0; peer < comm.size(); start += received[peer++]) {
                if (received[peer] > 0) {
                    int count = filled[peer].length;
                    message(incoming, start, count, from)
                            .copyRows(firstIndices(count), Strides.forCopying(to), filled[peer], from.cols());
                }
            }
        }

        private int[] entries(int[][] rows, int width) {
            int[] counts = new int[rows.length];
            for (int peer = 0; peer < rows.length; peer++) {
                counts[peer] = peer == comm.rank() ? 0 : Math.multiplyExact(rows[peer].length, width);
            }
            return counts;
        }
    }

    /** So many rows in a buffer, stored in the same direction as those of the source. */
    private static StridedArray message(double[] buffer, int start, int rows, Tile source) {
        return source.isTransposed()
                ? new StridedArray(buffer, start, source.cols(), 1)
                : new StridedArray(buffer, start, 1, rows);
    }

    static int[] firstIndices(int count) {
        int[] indices = new int[count];
        for (int k = 0; k < count; k++) {
            indices[k] = k;
        }
        return indices;
    }

    private static Slice[] slices(int[][] arrays) {
        var slices = new Slice[arrays.length];
        Arrays.setAll(slices, peer -> Slice.of(arrays[peer]));
        return slices;
    }

    private static double[] atLeast(int[] counts, double[] buffer) {
        return buffer.length >= sum(counts) ? buffer : new double[sum(counts)];
    }

    private static int sum(int[] counts) {
        int sum = 0;
        for (int count : counts) {
            sum = Math.addExact(sum, count);
        }
        return sum;
    }
}
