package tessera.dmat.reduce;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import tessera.dmat.entry.Elementwise;
import tessera.dmat.product.Crossproduct;
import tessera.dmat.product.Summa;
import tessera.dmat.tall.Gram;
import tessera.dmat.tall.TallRows;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * Covariances and correlations of columns, from the products of their deviations. Centring comes before multiplying, so
 * a large mean costs no digits. As in R, a column with a NaN gives NaN in its own row and column only.
 */
public final class SampleCovariance {
    /** A matrix's columns, and on every rank each one's unit and the length of its deviations in that unit. */
    private static final class Columns {
        final View data;
        final Moments moments;
        final double[] units;
        final double[] lengths;

        Columns(View data) {
            this.data = data;
            moments = Moments.aboutMeans(SampleSet.ofColumns(data));
            units = gather(moments::unit);
            lengths = gather(j -> data.rows() < 2 ? Double.NaN : Math.sqrt(moments.sumOfSquares(j)));
        }

        View deviations() {
            View copy = data.copy();
            moments.toDeviations(copy.local());
            return copy;
        }

        private double[] gather(IntToDoubleFunction ofSample) {
            return Replicated.gather(
                    data.colAxis(),
                    IntStream.range(0, data.local().cols())
                            .mapToDouble(ofSample)
                            .toArray());
        }
    }

    private final Columns x;
    private final Columns y;
    private final View products;
    private final boolean symmetric;

    private SampleCovariance(Columns x, Columns y, View products, boolean symmetric) {
        this.x = x;
        this.y = y;
        this.products = products;
        this.symmetric = symmetric;
    }

    /** Among the columns of one matrix, which is copied unless it is tall. Collective. */
    public static SampleCovariance among(Grid grid, View a) {
        var x = new Columns(a);
        if (!TallRows.holds(grid, a)) {
            return new SampleCovariance(x, x, Crossproduct.of(grid, x.deviations(), null), true);
        }
        View products = View.zeros(grid.layout(a.cols(), a.cols()));
        var gram = new Gram((int) a.cols());
        new TallRows(a).blocks().forEachBlock((_, block) -> {
            x.moments.toDeviations(block);
            gram.add(block);
        });
        return new SampleCovariance(x, x, products.copyFrom(View.replicated(gram.sum(a.world()), products)), true);
    }

    /** Between the columns of two matrices with the same rows, at a copy of each. Collective. */
    public static SampleCovariance between(Grid grid, View a, View b) {
        var x = new Columns(a);
        var y = new Columns(b);
        View products = Summa.product(x.deviations().t(), y.deviations(), grid.layout(a.cols(), b.cols()));
        return new SampleCovariance(x, y, products, false);
    }

    /** The covariances, in place of the products: take either these or the correlations. */
    public View intoCovariances() {
        return Elementwise.updateWithIndices(products, (i, j, product) -> {
            if (Double.isNaN(x.lengths[(int) i] + y.lengths[(int) j])) {
                return Double.NaN;
            }
            int power = Math.getExponent(x.units[(int) i]) + Math.getExponent(y.units[(int) j]);
            double covariance = product / (x.data.rows() - 1);
            return power == 0 ? covariance : Math.scalb(covariance, power);
        });
    }

    /** The correlations, which are NaN with a constant column, but as in R are 1 on the diagonal. */
    public View intoCorrelations() {
        Elementwise.updateWithIndices(
                products, (i, j, product) -> Math.clamp(product / (x.lengths[(int) i] * y.lengths[(int) j]), -1, 1));
        return symmetric && x.data.rows() > 1 ? products.fillDiagonal(1) : products;
    }
}
