package tessera.dmat;

import java.util.Optional;
import tessera.comm.TesseraException;
import tessera.dmat.entry.Norms;
import tessera.dmat.entry.Pairwise;
import tessera.dmat.local.Tile;
import tessera.dmat.reduce.Extremes;
import tessera.dmat.reduce.Lanes;
import tessera.dmat.reduce.Quantiles;
import tessera.dmat.reduce.Sums;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** A {@link DdMatrix}'s statistics of all entries, and its norms. A result has the same bits on every rank. */
abstract class Reductions extends Logic {
    Reductions(Grid grid, View view) {
        super(grid, view);
    }

    /** A statistic of all entries, with a choice of what NaN does. */
    public double aggregate(Statistic statistic, Missing missing) {
        return statistic.of(missing.in(Lanes.ofAll(view())))[0];
    }

    public double elementSum() {
        return aggregate(Statistic.SUM, Missing.SPREAD);
    }

    public double prod() {
        return aggregate(Statistic.PRODUCT, Missing.SPREAD);
    }

    public double mean() {
        return aggregate(Statistic.MEAN, Missing.SPREAD);
    }

    /** Of all entries as one sample. For that of the columns, see {@code cov}. */
    public double variance() {
        return aggregate(Statistic.VARIANCE, Missing.SPREAD);
    }

    public double sd() {
        return aggregate(Statistic.SD, Missing.SPREAD);
    }

    public double elementMin() {
        return aggregate(Statistic.MIN, Missing.SPREAD);
    }

    public double elementMax() {
        return aggregate(Statistic.MAX, Missing.SPREAD);
    }

    public double median() {
        return aggregate(Statistic.MEDIAN, Missing.SPREAD);
    }

    /** Exact quantiles of all entries, as by R's default. The entries stay on their ranks, which each copy their own. */
    public double[] quantile(double... probabilities) {
        return quantile(Missing.SPREAD, probabilities);
    }

    public double[] quantile(Missing missing, double... probabilities) {
        return quantiles(missing.in(Lanes.ofAll(view())), probabilities).toArray();
    }

    /** The first smallest entry, column by column, passing over NaN as R does; empty if there is nothing else. */
    public Optional<Position> whichMin() {
        return position(Extremes.SMALLEST);
    }

    /** The same for the largest. */
    public Optional<Position> whichMax() {
        return position(Extremes.LARGEST);
    }

    /**
     * Whether some entry of this mask is true.
     *
     * @throws TesseraException if the answer hangs on a NaN, as R's {@code if} fails on NA
     */
    public boolean any() {
        return decide("any", Statistic.ANY);
    }

    /**
     * Whether every entry of this mask is true.
     *
     * @throws TesseraException if the answer hangs on a NaN
     */
    public boolean all() {
        return decide("all", Statistic.ALL);
    }

    /** The inner product of two vectors of one length, each a row or a column. */
    public double dot(DdMatrix other) {
        View x = column("dot", this);
        View y = column("dot", other, x.rows());
        return Sums.totals(Lanes.ofAll(Pairwise.update(x.copy(), y, (a, b) -> a * b)))[0];
    }

    /** The Frobenius norm, free of overflow and underflow. */
    public double normF() {
        return Norms.frobenius(view());
    }

    /** The largest sum of magnitudes in a column. */
    public double norm1() {
        return Norms.one(view());
    }

    /** The largest sum of magnitudes in a row. */
    public double normInf() {
        return Norms.one(view().t());
    }

    /** The largest magnitude of an entry: the max norm. */
    public double elementMaxAbs() {
        return Norms.max(view());
    }

    public double elementMinAbs() {
        return Lanes.ofAll(view()).fold(Double.POSITIVE_INFINITY, (x, y) -> Math.min(x, Math.abs(y)))[0];
    }

    static Tile quantiles(Lanes lanes, double[] probabilities) {
        for (double p : probabilities) {
            if (!(p >= 0 && p <= 1)) {
                throw new TesseraException("A quantile's probability is from 0 to 1, not " + p + ".");
            }
        }
        return Quantiles.of(lanes, probabilities);
    }

    private Optional<Position> position(Extremes extreme) {
        return extreme.placeIn(view()).stream()
                .mapToObj(place -> new Position(place % getNumRows(), place / getNumRows()))
                .findFirst();
    }

    private boolean decide(String operation, Statistic statistic) {
        double truth = aggregate(statistic, Missing.SPREAD);
        if (Double.isNaN(truth)) {
            throw new TesseraException(operation + " is neither true nor false: the answer hangs on a NaN in the "
                    + shape() + " mask. To pass over NaN, use aggregate(Statistic." + statistic + ", Missing.SKIP).");
        }
        return truth != 0;
    }
}
