package tessera.comm;

import static tessera.comm.message.Call.NONE;

import java.util.Optional;
import java.util.function.BinaryOperator;
import tessera.comm.collective.Broadcasts;
import tessera.comm.collective.Group;
import tessera.comm.collective.Reductions;
import tessera.comm.collective.Round;
import tessera.comm.message.Call.Kind;
import tessera.comm.message.Operator;
import tessera.comm.message.Window;

/** A {@link Communicator}'s reductions and scans. */
abstract class Reducing extends Broadcasting {
    Reducing(LocalRank local, Group group) {
        super(local, group);
    }

    /** Replaces the root's window with the reduction over all ranks. The others' are unchanged. */
    public void reduce(Slice data, Op op, int root) {
        local.collectives.reduce(group.begin(Kind.REDUCE, checked(root), data.window, op.on(data)), data.window);
    }

    /** Replaces every rank's window with the reduction over all ranks. */
    public void allreduce(Slice data, Op op) {
        Operator operator = op.on(data);
        if (size() > 1) { // on a grid with one row or column, most calls have nothing to do
            local.collectives.allreduce(group.begin(Kind.ALLREDUCE, NONE, data.window, operator), data.window);
        }
    }

    public void allreduce(double[] data, Op op) {
        allreduce(Slice.of(data), op);
    }

    public double allreduce(double value, Op op) {
        double[] box = {value};
        allreduce(box, op);
        return box[0];
    }

    public long allreduce(long value, Op op) {
        long[] box = {value};
        allreduce(Slice.of(box), op);
        return box[0];
    }

    public int allreduce(int value, Op op) {
        int[] box = {value};
        allreduce(Slice.of(box), op);
        return box[0];
    }

    /** Whether {@code value} is true on any rank. */
    public boolean any(boolean value) {
        return allreduce(value ? 1 : 0, Op.OR) == 1;
    }

    /** Whether {@code value} is true on all ranks. */
    public boolean all(boolean value) {
        return allreduce(value ? 1 : 0, Op.AND) == 1;
    }

    /** The least of the ranks' values, with the index that came with it. */
    public Located minLocation(double value, long index) {
        return locate(new Located(value, index), Op.MIN);
    }

    /** The greatest of the ranks' values, with the index that came with it. */
    public Located maxLocation(double value, long index) {
        return locate(new Located(value, index), Op.MAX);
    }

    private Located locate(Located mine, Op op) {
        long[] best = combine(mine.encode(), (a, b) -> Located.decode(b).beats(Located.decode(a), op) ? b : a);
        return Located.decode(best);
    }

    /**
     * Reduces whole vectors with an associative operator, and returns the result on every rank. Each step of a fixed tree
     * runs on one rank only, with the lower ranks' vector on the left, so the operator need not commute and may call BLAS.
     * Lengths may differ. The operator may overwrite and return either argument, {@code mine} included.
     *
     * @param <A> {@code double[]}, {@code long[]}, {@code int[]} or {@code byte[]}
     */
    public <A> A combine(A mine, BinaryOperator<A> operator) {
        Window data = Window.ofArray(mine);
        if (size() == 1) {
            return mine;
        }
        Round round = group.begin(Kind.COMBINE, NONE, data.type);
        return arrayOf(Broadcasts.broadcastAnyLength(round, Reductions.combine(round, data, onWindows(operator)), 0));
    }

    /** Like {@link #combine(Object, BinaryOperator)}, but only the root gets the result. */
    public <A> Optional<A> combine(A mine, BinaryOperator<A> operator, int root) {
        Window data = Window.ofArray(mine);
        Round round = group.begin(Kind.COMBINE, checked(root), data.type);
        Window result = Reductions.combine(round, data, onWindows(operator));
        if (root != 0 && rank() == 0) {
            round.send(result, root);
        } else if (root != 0 && rank() == root) {
            result = round.receiveAnyLength(0);
        }
        return rank() == root ? Optional.of(arrayOf(result)) : Optional.empty();
    }

    private static <A> BinaryOperator<Window> onWindows(BinaryOperator<A> operator) {
        return (left, right) -> Window.ofArray(operator.apply(arrayOf(left), arrayOf(right)));
    }

    // A receive has checked that the array is of the caller's own type.
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <A> A arrayOf(Window whole) {
        return (A) whole.array;
    }

    /**
     * Reduces {@code data}, which is one block of {@code counts[r]} elements for each rank r, and returns this rank's
     * block of it, which holds the result. The other blocks are overwritten with partial results.
     */
    public Slice reduceScatter(Slice data, int[] counts, Op op) {
        var blocks = Counts.blocks(counts, size());
        Window all = data.window;
        Counts.requireWhole(blocks, all, all.type);
        local.collectives.reduceScatter(
                group.begin(Kind.REDUCE_SCATTER, NONE, all.type, blocks, op.on(data)), all, blocks);
        return new Slice(blocks.block(all, rank()));
    }

    /** Replaces the window with the reduction over ranks 0 to this one. */
    public void scan(Slice data, Op op) {
        local.collectives.scan(group.begin(Kind.SCAN, NONE, data.window, op.on(data)), data.window, false);
    }

    /** Replaces the window with the reduction over the ranks before this one; rank 0 gets the operator's identity. */
    public void exclusiveScan(Slice data, Op op) {
        local.collectives.scan(group.begin(Kind.EXCLUSIVE_SCAN, NONE, data.window, op.on(data)), data.window, true);
    }

    /** With {@link Op#SUM}, turns this rank's count into its global offset. */
    public long exclusiveScan(long value, Op op) {
        long[] box = {value};
        exclusiveScan(Slice.of(box), op);
        return box[0];
    }
}
