package tessera.dmat.index;

import java.util.List;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** Joins matrices into a new one, which is aligned with the first where it can be. All methods are collective. */
public final class Concatenation {
    private Concatenation() {}

    /** The parts from left to right, with zeros below the shorter ones. */
    public static View sideBySide(Grid grid, List<View> parts) {
        long rows = parts.stream().mapToLong(View::rows).max().orElseThrow();
        long cols = parts.stream().mapToLong(View::cols).sum();
        View result = View.zeros(Layouts.alignedWith(grid, parts.getFirst(), rows, cols));
        long left = 0;
        for (View part : parts) {
            result.part(0, part.rows(), left, left + part.cols()).copyFrom(part);
            left += part.cols();
        }
        return result;
    }

    /** The parts from top to bottom, with zeros to the right of the narrower ones. */
    public static View stacked(Grid grid, List<View> parts) {
        long rows = parts.stream().mapToLong(View::rows).sum();
        long cols = parts.stream().mapToLong(View::cols).max().orElseThrow();
        View result = View.zeros(Layouts.alignedWith(grid, parts.getFirst(), rows, cols));
        long top = 0;
        for (View part : parts) {
            result.part(top, top + part.rows(), 0, part.cols()).copyFrom(part);
            top += part.rows();
        }
        return result;
    }
}
