package tessera.glm.limit;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.Op;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Design;
import tessera.glm.design.DesignBlock;
import tessera.glm.design.Response;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.fit.Estimate;
import tessera.glm.fit.Separation;
import tessera.glm.information.SparseVector;

/**
 * Where the linear predictor of any row goes as the likelihood of separated data approaches its supremum. Immutable.
 *
 * <p>The rows that are not separated leave the coefficients free along some directions V, so a row x is ordinary if
 * z = Vᵀ x is 0. The coefficients may run off along any V d that sends each separated row i to its infinity sᵢ ∞, that is,
 * with sᵢ zᵢᵀ d > 0. By Farkas's lemma, all such d send x to +∞ exactly if z lies in the cone of the sᵢ zᵢ, and to −∞ if −z
 * does. Any other row has no limit.
 *
 * <p>That cone is kept if {@link SeparatedCells} can describe it. Otherwise its rays would be the data's own rows, and the
 * {@linkplain Stage stages} in which the fit found the separated rows stand in for it.
 */
public final class Limit {
    /** That of data which are not separated. */
    public static final Limit NONE = new Limit(List.of(), new double[0], List.of(), List.of());

    /** What a direction moves the ordinary rows is rounding error. A new row's may be this many times as large. */
    private static final double ROUNDING_MARGIN = 100;

    /** A row that falls short of a margin by this share of it does so by rounding. */
    private static final double MARGIN_TOLERANCE = 1e-9;

    private final List<SparseVector> directions;
    private final double[] rounding;
    private final Cone cone;
    private final List<Stage> stages;

    /**
     * A separating direction. The first stage that moves a row decides its limit: it has one if the move reaches the margin.
     *
     * @param rounding the largest move that counts as none
     * @param margin the least move of the rows that this stage separated
     */
    public record Stage(SparseVector direction, double rounding, double margin) {}

    /** From what {@link #directions}, {@link #rounding}, {@link #rays} and {@link #stages} gave. */
    public Limit(List<SparseVector> directions, double[] rounding, List<SparseVector> rays, List<Stage> stages) {
        this.directions = directions;
        this.rounding = rounding;
        this.stages = stages;
        cone = new Cone(directions.size(), rays);
    }

    /**
     * Finds it in two or three passes over the rows. Collective.
     *
     * @param design with all its columns, uncentred
     */
    public static Limit of(Design design, Response response, Estimate estimate) {
        var rows = new WeightedRows(design, response, estimate);
        List<SparseVector> free = estimate.freeDirections();
        int count = free.size();
        var ordinary = new double[count];
        var separated = new double[count];
        var unscaled = new RowProjection(free, design.cols());
        rows.forEach((block, row, sign) -> {
            SparseVector z = unscaled.of(block, row);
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

        Optional<List<SparseVector>> rays =
                findCells(rows, directions, rounding).rays(design.world());
        return new Limit(directions, rounding, rays.orElse(List.of()), rays.isPresent() ? List.of() : findStages(rows));
    }

    private static SeparatedCells findCells(WeightedRows rows, List<SparseVector> directions, double[] rounding) {
        List<SparseVector> columns = directions.stream()
                .flatMapToInt(direction -> IntStream.of(direction.indices()))
                .distinct()
                .sorted()
                .mapToObj(column -> new SparseVector(new int[] {column}, new double[] {1}))
                .toList();
        var entries = new RowProjection(columns, rows.design.cols());
        var projection = new RowProjection(directions, rows.design.cols(), rounding);
        var cells = new SeparatedCells(directions.size());
        rows.forEach((block, row, sign) -> {
            if (sign != 0 && !cells.hasGivenUp()) {
                SparseVector z = projection.of(block, row);
                if (z.count() > 0) {
                    cells.add(entries.of(block, row), z.dividedBy(sign), sign);
                }
            }
        });
        return cells;
    }

    private static List<Stage> findStages(WeightedRows rows) {
        List<Separation> found = rows.estimate.separations();
        List<SparseVector> directions =
                found.stream().map(stage -> SparseVector.of(stage.direction())).toList();
        var projection = new RowProjection(directions, rows.design.cols());
        var noise = new double[found.size()];
        var margins = new double[found.size()];
        Arrays.fill(margins, Double.POSITIVE_INFINITY);
        rows.forEach((block, row, _) -> {
            double[] moves = projection.of(block, row).toDense(found.size());
            for (int k = 0; k < moves.length; k++) {
                if (found.get(k).rows().get(block.first() + row)) {
                    margins[k] = Math.min(margins[k], Math.abs(moves[k]));
                    break;
                }
                noise[k] = Math.max(noise[k], Math.abs(moves[k]));
            }
        });
        rows.design.world().allreduce(noise, Op.MAX);
        rows.design.world().allreduce(margins, Op.MIN);
        return IntStream.range(0, found.size())
                .mapToObj(k -> new Stage(
                        directions.get(k),
                        Math.min(ROUNDING_MARGIN * noise[k], (noise[k] + margins[k]) / 2),
                        margins[k]))
                .toList();
    }

    /** The columns of V. */
    public List<SparseVector> directions() {
        return directions;
    }

    /** For each direction, the largest move of a row that counts as none. */
    public double[] rounding() {
        return rounding.clone();
    }

    /** Those of the sᵢ zᵢ that span the cone. None if there are stages. */
    public List<SparseVector> rays() {
        return cone.rays();
    }

    /** Outermost first. None if there are rays. */
    public List<Stage> stages() {
        return stages;
    }

    /** What the limit adds to each row's linear predictor: 0, an infinity, or NaN if the data leave that open. */
    public BlockFunction shifts(Design design) {
        var projection = new RowProjection(directions, design.cols(), rounding);
        var moves = new RowProjection(stages.stream().map(Stage::direction).toList(), design.cols());
        return block -> {
            var shifts = new double[block.rows()];
            for (int row = 0; !directions.isEmpty() && row < shifts.length; row++) {
                SparseVector z = projection.of(block, row);
                if (z.count() > 0) {
                    double side = stages.isEmpty() ? cone.side(z) : sideByStages(moves.of(block, row));
                    shifts[row] = side * Double.POSITIVE_INFINITY;
                }
            }
            return shifts;
        };
    }

    /** The sign of a row's infinity, or 0 if it lies in a gap. */
    private double sideByStages(SparseVector moves) {
        for (int k = 0; k < moves.count(); k++) {
            Stage stage = stages.get(moves.indices()[k]);
            double move = moves.values()[k];
            if (Math.abs(move) > stage.rounding) {
                return Math.abs(move) >= (1 - MARGIN_TOLERANCE) * stage.margin ? Math.signum(move) : 0;
            }
        }
        return 0;
    }

    /** This rank's rows that have weight. */
    private record WeightedRows(Design design, Response response, Estimate estimate) {
        interface Visitor {
            /** @param sign that of a separated row's infinity, or 0 for an ordinary row */
            void visit(DesignBlock block, int row, double sign);
        }

        void forEach(Visitor visitor) {
            LinkFunction link = LinkFunction.of(estimate.family());
            double atZero = link.apply(0);
            double atOne = link.apply(1);
            design.sweep(block -> {
                double[] y = response.y().toArray(block.first(), block.rows());
                double[] weights = response.weight().toArray(block.first(), block.rows());
                double[] left = estimate.remainingWeights().toArray(block.first(), block.rows());
                for (int row = 0; row < y.length; row++) {
                    if (weights[row] > 0) {
                        double sign = left[row] > 0 ? 0 : Math.signum(y[row] == 0 ? atZero : atOne);
                        visitor.visit(block, row, sign);
                    }
                }
            });
        }
    }
}
