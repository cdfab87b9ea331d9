package tessera.dmat;

import java.util.Optional;
import tessera.dmat.factor.Inverse;
import tessera.dmat.solve.DoubleDouble;
import tessera.dmat.solve.Equations;
import tessera.dmat.solve.OriginalMatrix;
import tessera.dmat.solve.RowScales;
import tessera.dmat.tall.IndependentColumns;
import tessera.dmat.view.View;

/**
 * Least squares for rows whose weights differ so widely that QR loses the light ones, and takes the columns for
 * dependent (after Peters and Wilkinson, 1970). Pivoting picks a square A₁ of the heaviest independent rows. The others
 * are A₂ = M A₁ for an M of modest size, so the problem is well conditioned in the unknowns Y = A₁ X, whose matrix is I
 * stacked on M.
 */
final class WeightedRows extends Equations {
    private final Solver a1;
    private final DdMatrix m;

    /** (I + Mᵀ M)⁻¹. */
    private final Inverse normal;

    private WeightedRows(Lu a1, DdMatrix m, Qr stacked) {
        super(m.grid, a1.solver().lu.equations()::columnScale, 1 / a1.rcondScaled());
        this.a1 = a1.solver();
        this.m = m;
        normal = Inverse.ofUpper(stacked.r().view()).ofCrossproduct();
    }

    /** The solution for a tall, finite A; empty if weights are not what makes it hard. Collective. */
    static Optional<SelectiveRefinement> solve(DdMatrix a, DdMatrix b) {
        if (!RowScales.differWidely(a.view())) {
            return Optional.empty();
        }
        long n = a.getNumCols();
        Lu pivoting = Lu.of(a, Optional::empty);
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
        DdMatrix m = a2.mult(inverse);
        Qr stacked = DdMatrix.identity(a.grid, n).rbind(m).qrInPlace();
        DdMatrix x = a1.solve(sides.rows(0, n));
        DdMatrix misfit = sides.rows(n, a.getNumRows()).minus(a2.mult(x));
        x = x.plus(a1.solve(stacked.solve(x.createLike().rbind(misfit))));
        return Optional.of(new SelectiveRefinement(
                Solution.Method.WEIGHTED_ROWS,
                new WeightedRows(a1, m, stacked),
                OriginalMatrix.unchanging(rows.view()),
                sides,
                x));
    }

    /**
     * The correction is A₁⁻¹ (I + Mᵀ M)⁻¹ A₁⁻ᵀ Aᵀ r for the residual r. But the rounding errors in the heavy rows of r would
     * swamp Aᵀ r. So those rows are first replaced by −Mᵀ r₂, their value at the solution, and the difference, on which
     * A₁⁻ᵀ Aᵀ is the identity, is added afterwards.
     */
    @Override
    protected DoubleDouble correction(View a, View b, DoubleDouble x) {
        long n = a.cols();
        DoubleDouble r = DoubleDouble.residual(a, b, x);
        View r1 = r.high().rows(0, n);
        View r2 = r.high().rowsFrom(n);
        View balance = m.crossprod(m.wrap(r2.copy(m.grid.layout(r2.rows(), r2.cols()))))
                .negative()
                .view();
        View difference = r1.copy(balance.layout());
        difference
                .local()
                .add(-1, balance.local())
                .add(r.low().rows(0, n).in(balance.layout()).local());
        r1.copyFrom(balance);
        r.low().rows(0, n).local().fill(0);

        View y = DoubleDouble.product(a.t(), r).high().copy(balance.layout());
        a1.inverse().applyTransposed(y);
        y.local().add(difference.local());
        normal.apply(y);
        a1.inverse().apply(y);
        return DoubleDouble.of(y.in(x.high().layout()));
    }
}
