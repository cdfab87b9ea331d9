package tessera.glm.limit;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.Op;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Design;
import tessera.glm.design.Response;
import tessera.glm.design.RowValues;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.information.SparseVector;

/**
 * Where the linear predictor of any row goes as the likelihood of separated data approaches its supremum. Immutable.
 *
 * <p>The rows that are not separated leave the coefficients free along some directions V, so a row x is ordinary if
 * z = Vᵀ x is 0. The coefficients may run off along any V d that sends each separated row i to its infinity sᵢ ∞, that is,
 * with sᵢ zᵢᵀ d > 0. By Farkas's lemma, all such d send x to +∞ exactly if z lies in the cone of the sᵢ zᵢ, and to −∞ if −z
 * does. Any other row has no limit. So the answer depends neither on the direction that the fit happened to find, nor on
 * the stages in which it found the separated rows.
 */
public final class Limit {
    /** That of data which are not separated. */
    public static final Limit NONE = new Limit(List.of(), new double[0], List.of());

    /** The most numbers that the rays may hold: as many as the covariance of the widest model that saves one unasked. */
    public static final int MOST_ENTRIES = 1_000_000;

    /** What a direction moves the ordinary rows is rounding error. A new row's may be this many times as large. */
    private static final double ROUNDING_MARGIN = 100;

    private final List<SparseVector> directions;
    private final double[] rounding;
    private final Cone cone;

    /** From what {@link #directions}, {@link #rounding} and {@link #rays} gave. */
    public Limit(List<SparseVector> directions, double[] rounding, List<SparseVector> rays) {
        this.directions = directions;
        this.rounding = rounding;
        cone = Cone.of(directions.size(), rays);
    }

    /**
     * Finds it in two passes over the rows. Empty if it needs more than {@link #MOST_ENTRIES}. Collective.
     *
     * @param design with all its columns, uncentred
     * @param remaining the response's weights, with 0 for the separated rows
     * @param free a basis of the directions that move only separated rows
     */
    public static Optional<Limit> of(
            Design design, Response response, RowValues remaining, LinkFunction link, List<SparseVector> free) {
        var rows = new WeightedRows(design, response, remaining, link.apply(0), link.apply(1));
        int count = free.size();
        var ordinary = new double[count];
        var separated = new double[count];
        rows.project(new RowProjection(free, design.cols()), (z, sign) -> {
            double[] largest = sign == 0 ? ordinary : separated;
            for (int k = 0; k < z.count(); k++) {
                largest[z.indices()[k]] = Math.max(largest[z.indices()[k]], Math.abs(z.values()[k]));
            }
        });
        design.world().allreduce(ordinary, Op.MAX);
        design.world().allreduce(separated, Op.MAX);

        // Powers of 2 free the directions of the columns' units, and round nothing.
        var scales = new double[count];
        Arrays.setAll(scales, v -> separated[v] > 0 ? Math.scalb(1.0, Math.getExponent(separated[v])) : 1);
        List<SparseVector> directions = IntStream.range(0, count)
                .mapToObj(v -> free.get(v).dividedBy(scales[v]))
                .toList();
        var rounding = new double[count];
        Arrays.setAll(rounding, v -> ROUNDING_MARGIN * ordinary[v] / scales[v]);

        var mine = new Cone(count);
        rows.project(new RowProjection(directions, design.cols(), rounding), (z, sign) -> {
            if (sign != 0 && z.count() > 0) {
                mine.add(z.dividedBy(sign));
            }
        });
        Cone all = mine.joined(design.world());
        return all.hasOverflowed() ? Optional.empty() : Optional.of(new Limit(directions, rounding, all.rays()));
    }

    /** The columns of V. */
    public List<SparseVector> directions() {
        return directions;
    }

    /** For each direction, the largest move of a row that counts as none. */
    public double[] rounding() {
        return rounding.clone();
    }

    /** Those of the sᵢ zᵢ that span the cone. */
    public List<SparseVector> rays() {
        return cone.rays();
    }

    /** What the limit adds to each row's linear predictor: 0, an infinity, or NaN if that depends on the direction. */
    public BlockFunction shifts(Design design) {
        var projection = new RowProjection(directions, design.cols(), rounding);
        return block -> {
            var shifts = new double[block.rows()];
            for (int row = 0; !directions.isEmpty() && row < shifts.length; row++) {
                SparseVector z = projection.of(block, row);
                shifts[row] = z.count() == 0 ? 0 : cone.side(z) * Double.POSITIVE_INFINITY;
            }
            return shifts;
        };
    }

    /** This rank's rows that have weight, and the linear predictors at which the mean is 0 and 1. */
    private record WeightedRows(Design design, Response response, RowValues remaining, double atZero, double atOne) {
        interface Visitor {
            /** @param sign that of a separated row's infinity, or 0 for an ordinary row */
            void visit(SparseVector z, double sign);
        }

        void project(RowProjection projection, Visitor visitor) {
            design.sweep(block -> {
                double[] y = response.y().toArray(block.first(), block.rows());
                double[] weights = response.weight().toArray(block.first(), block.rows());
                double[] left = remaining.toArray(block.first(), block.rows());
                for (int row = 0; row < y.length; row++) {
                    if (weights[row] > 0) {
                        double sign = left[row] > 0 ? 0 : Math.signum(y[row] == 0 ? atZero : atOne);
                        visitor.visit(projection.of(block, row), sign);
                    }
                }
            });
        }
    }
}
