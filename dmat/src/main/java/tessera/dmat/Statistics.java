package tessera.dmat;

import tessera.dmat.reduce.Covariance;
import tessera.dmat.reduce.Lanes;
import tessera.dmat.reduce.Moments;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** A {@link DdMatrix} as data: observations in rows, variables in columns. Large means and extreme scales cost no digits. */
abstract class Statistics extends Marginals {
    Statistics(Grid grid, View view) {
        super(grid, view);
    }

    /** The covariances of the columns, with the divisor n − 1: exactly symmetric, at about the cost of {@code crossprod}. */
    public DdMatrix cov() {
        return named(Covariance.among(grid, view()).intoCovariances());
    }

    /** The covariance of each of these columns (down) with each of the other's (across). */
    public DdMatrix cov(DdMatrix other) {
        return other.named(with("cov", other).intoCovariances());
    }

    /** Pearson's correlations of the columns. Those with a constant column are NaN. */
    public DdMatrix cor() {
        return named(Covariance.among(grid, view()).intoCorrelations());
    }

    public DdMatrix cor(DdMatrix other) {
        return other.named(with("cor", other).intoCorrelations());
    }

    /** Each column less its mean and over its standard deviation. */
    public DdMatrix scale() {
        return scale(true, true);
    }

    /**
     * R's {@code scale}. If {@code center}, each column loses its mean. If {@code scale}, it is then divided by
     * √(Σx² / (n − 1)). Both pass over NaN, which stays where it is.
     */
    public DdMatrix scale(boolean center, boolean scale) {
        View result = view().copy();
        Lanes columns = Lanes.ofColumns(view()).withoutNaN();
        if (scale) {
            (center ? Moments.aboutMeans(columns) : Moments.aboutZero(columns)).standardize(result.local());
        } else if (center) {
            Moments.aboutMeans(columns).centre(result.local());
        }
        return named(result);
    }

    /** Each column's quartiles, mean and count of NaN, on every rank. */
    public Summary summary() {
        return Summary.of(named(view()));
    }

    private Covariance with(String operation, DdMatrix other) {
        require(getNumRows() == other.getNumRows(), operation, other, "matrices with the same number of rows");
        return Covariance.between(grid, view(), other.view());
    }
}
