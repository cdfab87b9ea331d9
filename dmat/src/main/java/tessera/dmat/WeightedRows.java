package tessera.dmat;

import java.util.Optional;
import tessera.dmat.tall.IndependentColumns;

/**
 * Least squares for rows whose weights differ so widely that QR loses the light ones, and takes the columns for
 * dependent (after Peters and Wilkinson, 1970). Pivoting picks a square A₁ of the weightiest independent rows. The others
 * are A₂ = M A₁ for an M of modest size, so in the residuals of A₁ the problem is well conditioned.
 */
final class WeightedRows {
    private WeightedRows() {}

    /** The solution for a tall, finite A; empty if weights are not what makes it hard. Collective. */
    static Optional<DdMatrix> solve(DdMatrix a, DdMatrix b) {
        if (!RowScales.differWidely(a.view())) {
            return Optional.empty();
        }
        long n = a.getNumCols();
        Lu pivoting = a.lu();
        DdMatrix rows = pivoting.permute(a);
        DdMatrix sides = pivoting.permute(b);
        Lu a1 = rows.rows(0, n).lu();
        // A square system is solved down to the last digit, but columns count as dependent well before that.
        if (a1.rcondScaled() <= IndependentColumns.TOLERANCE) {
            return Optional.empty();
        }
        DdMatrix a2 = rows.rows(n, a.getNumRows());
        DdMatrix inverse = a1.invert();
        // If heavy rows depend on each other, their rounding errors are multiplied by this beside the light rows.
        double cancellation = a2.abs().mult(inverse.abs()).elementMaxAbs();
        boolean determined = cancellation * IndependentColumns.TOLERANCE < 1;
        if (!determined) {
            return Optional.empty();
        }
        DdMatrix x = a1.solve(sides.rows(0, n));
        DdMatrix misfit = sides.rows(n, a.getNumRows()).minus(a2.mult(x));
        DdMatrix residuals = DdMatrix.identity(a.grid, n)
                .rbind(a2.mult(inverse))
                .qrInPlace()
                .solve(x.createLike().rbind(misfit));
        return Optional.of(x.plus(a1.solve(residuals)).namedAs(b));
    }
}
