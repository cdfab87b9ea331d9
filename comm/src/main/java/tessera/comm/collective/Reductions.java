package tessera.comm.collective;

import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.IntUnaryOperator;
import tessera.comm.Slice;
import tessera.comm.message.Folds;
import tessera.comm.transport.Transfer;

/**
 * Reductions and scans, after Thakur, Rabenseifner and Gropp (2005). The order of operations depends on the rank count
 * and the length alone, never on timing.
 */
public final class Reductions {
    /** Up to this size the number of messages matters more than their length. */
    private static final int SHORT_BYTES = 8 << 10;

    private Reductions() {}

    /**
     * The largest power of two of the ranks, on which halving and doubling work. Each of the first {@code extra} corners
     * stands for two neighbouring ranks, of which the even one does the work.
     */
    private record Cube(int corners, int extra) {
        static Cube of(int size) {
            int corners = Integer.highestOneBit(size);
            return new Cube(corners, size - corners);
        }

        int rank(int corner) {
            return corner + Math.min(corner, extra);
        }

        int corner(int rank) {
            return rank < 2 * extra ? rank / 2 : rank - extra;
        }

        boolean sitsOut(int rank) {
            return rank < 2 * extra && rank % 2 == 1;
        }

        boolean standsIn(int rank) {
            return rank < 2 * extra && rank % 2 == 0;
        }
    }

    public static void allreduce(Round round, Slice data) {
        var cube = Cube.of(round.size);
        if (cube.sitsOut(round.rank)) {
            round.send(data, round.rank - 1);
            round.receive(data, round.rank - 1);
            return;
        }
        if (cube.standsIn(round.rank)) {
            round.fold(data, round.rank + 1);
        }
        int corner = cube.corner(round.rank);
        if (data.bytes() <= SHORT_BYTES) {
            for (int bit = 1; bit < cube.corners; bit *= 2) {
                round.exchangeAndFold(data.copy(), data, cube.rank(corner ^ bit));
            }
            canonicalizeNaNs(data);
        } else {
            IntUnaryOperator start = c -> (int) ((long) data.length() * c / cube.corners);
            halve(round, cube, data, start);
            for (int bit = 1; bit < cube.corners; bit *= 2) {
                int partner = cube.rank(corner ^ bit);
                round.exchange(
                        share(data, start, corner, bit), partner, share(data, start, corner ^ bit, bit), partner);
            }
        }
        if (cube.standsIn(round.rank)) {
            round.send(data, round.rank + 1);
        }
    }

    /** Partners compute a + b and b + a, which have the same bits unless both are NaN. */
    public static void canonicalizeNaNs(Slice data) {
        if (data.array() instanceof double[] values) {
            for (int i = data.offset(); i < data.offset() + data.length(); i++) {
                if (Double.isNaN(values[i])) {
                    values[i] = Double.NaN;
                }
            }
        }
    }

    static void reduceScatter(Round round, Slice data, Blocks blocks) {
        var cube = Cube.of(round.size);
        if (cube.sitsOut(round.rank)) {
            round.send(data, round.rank - 1);
            round.receive(blocks.block(data, round.rank), round.rank - 1);
            return;
        }
        if (cube.standsIn(round.rank)) {
            round.fold(data, round.rank + 1);
        }
        halve(round, cube, data, corner -> blocks.starts[cube.rank(corner)]);
        if (cube.standsIn(round.rank)) {
            round.send(blocks.block(data, round.rank + 1), round.rank + 1);
        }
    }

    /** Recursive halving: leaves each corner with the reduction of the part that begins at its {@code start}. */
    private static void halve(Round round, Cube cube, Slice data, IntUnaryOperator start) {
        int corner = cube.corner(round.rank);
        for (int bit = cube.corners / 2; bit > 0; bit /= 2) {
            round.exchangeAndFold(
                    share(data, start, corner ^ bit, bit), share(data, start, corner, bit), cube.rank(corner ^ bit));
        }
    }

    /** The parts of the aligned run of {@code width} corners that holds {@code corner}. */
    private static Slice share(Slice data, IntUnaryOperator start, int corner, int width) {
        int first = corner & -width;
        int from = start.applyAsInt(first);
        return data.slice(from, start.applyAsInt(first + width) - from);
    }

    /** A binomial tree, a segment at a time. Inner nodes work on a copy, so only the root's data changes. */
    static void reduce(Round round, Slice data, int root) {
        int place = round.distanceFrom(root);
        int span = round.span(place);
        boolean inner = place > 0 && span > 1 && place + 1 < round.size;
        Slice[] segments = round.size <= 3 ? new Slice[] {data} : Round.segments(data);
        Slice scratch = data.type().allocate(inner ? segments[0].length() : 0);
        for (Slice segment : segments) {
            Slice partial = segment;
            if (inner) {
                partial = scratch.slice(0, segment.length());
                segment.copyTo(partial);
            }
            for (int d = 1; d < span && place + d < round.size; d *= 2) {
                round.fold(partial, round.after(round.rank, d));
            }
            if (place > 0) {
                round.send(partial, round.after(round.rank, -span));
            }
        }
    }

    /** A binomial tree that keeps the operands in rank order. Only the root's result counts. */
    public static Slice combine(Round round, Slice mine, BinaryOperator<Slice> operator, int root) {
        int span = round.span(round.rank);
        Slice partial = mine;
        for (int d = 1; d < span && round.rank + d < round.size; d *= 2) {
            partial = operator.apply(partial, round.receiveAnyLength(round.rank + d));
        }
        if (round.rank > 0) {
            round.send(partial, round.rank - span);
        } else if (root != 0) {
            round.send(partial, root);
        }
        return root != 0 && round.rank == root ? round.receiveAnyLength(0) : partial;
    }

    /** After step k, a rank holds the reduction over the 2^k ranks that end with it. */
    static void scan(Round round, Slice data, boolean exclusive) {
        Slice[] segments = Round.segments(data);
        Slice scratch = data.type().allocate(segments[0].length());
        for (Slice segment : segments) {
            Slice outgoing = scratch.slice(0, segment.length());
            for (int d = 1; d < round.size; d *= 2) {
                shift(round, segment, outgoing, d, true);
            }
            if (exclusive) {
                shift(round, segment, outgoing, 1, false);
            }
        }
        if (exclusive && round.rank == 0) {
            Folds.fillIdentity(Objects.requireNonNull(round.call.op()), data);
        }
    }

    private static void shift(Round round, Slice data, Slice outgoing, int distance, boolean fold) {
        data.copyTo(outgoing);
        Transfer send = round.rank + distance < round.size ? round.startSend(outgoing, round.rank + distance) : null;
        if (round.rank >= distance && fold) {
            round.fold(data, round.rank - distance);
        } else if (round.rank >= distance) {
            round.receive(data, round.rank - distance);
        }
        if (send != null) {
            round.endpoint.finish(send);
        }
    }
}
