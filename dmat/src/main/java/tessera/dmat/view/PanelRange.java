package tessera.dmat.view;

import java.util.AbstractList;
import java.util.List;

/** One panel of a sweep: the indices {@code from} (inclusive) to {@code to} (exclusive). */
public record PanelRange(long from, long to) {
    private static final int SMALL = 128;

    /** The steps of at most {@code width} that cover 0 to {@code length}, in order. */
    public static List<PanelRange> over(long length, int width) {
        return new AbstractList<>() {
            @Override
            public PanelRange get(int k) {
                return new PanelRange((long) k * width, Math.min(length, (k + 1L) * width));
            }

            @Override
            public int size() {
                return Math.toIntExact(Math.ceilDiv(length, width));
            }
        };
    }

    /**
     * The widest panel, up to {@code most}, that keeps the spread panels of a matrix with {@code length} columns well
     * below a rank's share of it.
     */
    public static int width(View a, long length, int most) {
        int side = (int) Math.ceil(Math.sqrt(a.world().size()));
        return Math.clamp(length / (4L * side), Math.min(4, most), most);
    }

    /** The same, except that a small matrix on one rank has no share to stay below. Copies of it may get another width. */
    public static int widthInPlace(View a, long length, int most) {
        return length <= SMALL && a.soleOwner() >= 0 ? most : width(a, length, most);
    }

    public int width() {
        return (int) (to - from);
    }

    public View rowsOf(View a) {
        return a.rows(from, to);
    }

    public View colsOf(View a) {
        return a.cols(from, to);
    }
}
