package tessera.dmat.index;

import tessera.dmat.view.View;

/** Pours the entries of a matrix into another shape. Collective. */
public final class Reshaping {
    private Reshaping() {}

    /** Fills {@code target} column by column with the first entries of {@code source}, read column by column. */
    public static View byColumns(View source, View target) {
        if (source.rows() == target.rows() && source.cols() == target.cols()) {
            return target.copyFrom(source);
        }
        long height = target.rows();
        return Picking.entries(source, (i, j) -> i + j * height, target);
    }
}
