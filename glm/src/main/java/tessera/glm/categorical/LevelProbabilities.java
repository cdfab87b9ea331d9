package tessera.glm.categorical;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.dmat.local.Tile;
import tessera.glm.design.DesignBlock;
import tessera.glm.distribution.LatentInterval;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.limit.Limit;
import tessera.glm.limit.Limit.Stage;

/**
 * What a multinomial or an ordinal model predicts for one block of new rows. Each array has a column for each level. Column k + 1
 * of the predictors is {@linkplain CoefficientLayout#predictor predictor} k.
 */
public final class LevelProbabilities {
    /** A row that falls short of a stage's margin by this share of it does so by rounding. */
    private static final double MARGIN_TOLERANCE = 1e-6;

    /** Infinite where separation sends them there. */
    public final double[][] predictors;

    public final double[][] probabilities;

    /** Finite where a probability only underflows. */
    public final double[][] logProbabilities;

    /** For each row: 0, or an infinity if it is at a limit, or NaN if the data leave its limit open. */
    public final double[] shifts;

    private final CoefficientLayout layout;
    private final boolean isOrdinal;
    private final DesignBlock x;
    private final double[][] products;

    /** For an ordinal model, the density at each predictor. */
    private final double[][] densities;

    public LevelProbabilities(
            CoefficientLayout layout, double[] coefficients, Limit limit, DesignBlock x, double[] offset) {
        this.layout = layout;
        this.x = x;
        isOrdinal = layout.family().isOrdinal();
        products = new double[layout.sets()][x.rows()];
        predictors = multiply(coefficients, columns());
        for (int k = 1; k < layout.levels(); k++) {
            Tile.column(predictors[k]).add(isOrdinal ? -1 : 1, Tile.column(offset));
        }
        Arrays.fill(predictors[0], isOrdinal ? Double.NEGATIVE_INFINITY : 0);
        shifts = new double[x.rows()];
        // No move along an open direction is long enough to decide anything.
        Stream<Stage> open = IntStream.range(0, limit.directions().size())
                .mapToObj(k -> new Stage(limit.directions().get(k), limit.rounding()[k], Double.POSITIVE_INFINITY));
        Stream.concat(limit.stages().stream(), open).forEachOrdered(this::follow);
        probabilities = columns();
        logProbabilities = columns();
        densities = columns();
        if (isOrdinal) {
            cumulate();
        } else {
            normalize();
        }
    }

    private double[][] columns() {
        return new double[layout.levels()][x.rows()];
    }

    /** Writes the predictors of any coefficients, without the offset. */
    private double[][] multiply(double[] coefficients, double[][] into) {
        layout.multiply(x, coefficients, products);
        for (int k = 1; k < into.length; k++) {
            for (int i = 0; i < x.rows(); i++) {
                into[k][i] = layout.predictor(products, coefficients, i, k - 1);
            }
        }
        return into;
    }

    /** Sends to infinity the predictors that a stage moves. Multinomial ones count against the remaining level that moves most. */
    private void follow(Stage stage) {
        double[][] moves = multiply(stage.direction().toDense(layout.size()), columns());
        for (int i = 0; i < x.rows(); i++) {
            double reference = isOrdinal ? 0 : Double.NEGATIVE_INFINITY;
            for (int k = 0; !isOrdinal && k < moves.length; k++) {
                reference = Double.isFinite(predictors[k][i]) ? Math.max(reference, moves[k][i]) : reference;
            }
            for (int k = 0; k < moves.length; k++) {
                double move = moves[k][i] - reference;
                if (Double.isFinite(predictors[k][i]) && Math.abs(move) > stage.rounding()) {
                    boolean isDecided = Math.abs(move) >= (1 - MARGIN_TOLERANCE) * stage.margin();
                    predictors[k][i] = isDecided ? move * Double.POSITIVE_INFINITY : Double.NaN;
                    shifts[i] += Math.abs(predictors[k][i]);
                }
            }
        }
    }

    private void normalize() {
        var odds = new double[layout.levels()];
        for (int i = 0; i < x.rows(); i++) {
            for (int k = 0; k < odds.length; k++) {
                odds[k] = predictors[k][i];
            }
            double logTotal = MultinomialRows.softmax(odds);
            for (int k = odds.length - 1; k >= 0; k--) {
                probabilities[k][i] = odds[k];
                logProbabilities[k][i] = predictors[k][i] - logTotal;
                predictors[k][i] -= predictors[0][i];
            }
        }
    }

    private void cumulate() {
        var interval = new LatentInterval(LinkFunction.of(layout.family()));
        for (int k = 0; k < layout.levels(); k++) {
            for (int i = 0; i < x.rows(); i++) {
                double upper = k + 1 < layout.levels() ? predictors[k + 1][i] : Double.POSITIVE_INFINITY;
                logProbabilities[k][i] = interval.set(predictors[k][i], upper);
                probabilities[k][i] = Math.exp(logProbabilities[k][i]);
                densities[k][i] = probabilities[k][i] > 0 ? probabilities[k][i] * interval.lower.density() : 0;
            }
        }
    }

    /** The number of each row's likeliest level, which in a tie is the first. NaN if it has no probabilities. */
    public double[] likeliest() {
        var best = new double[x.rows()];
        for (int i = 0; i < best.length; i++) {
            double largest = 0;
            for (int k = 0; k < probabilities.length; k++) {
                best[i] = probabilities[k][i] > largest ? k : best[i];
                largest = Math.max(largest, probabilities[k][i]);
            }
            best[i] = largest > 0 ? best[i] : Double.NaN;
        }
        return best;
    }

    /**
     * The standard errors of the probabilities by the delta method, or else those of the predictors. A limit has none.
     *
     * @param root L, such that L Lᵀ is the covariance of the coefficients
     */
    public double[][] errors(Tile root, boolean ofProbabilities) {
        double[][] errors = columns();
        double[][] moves = columns();
        for (int column = 0; column < root.cols(); column++) {
            multiply(root.col(column).toArray(), moves);
            for (int i = 0; i < x.rows(); i++) {
                double mean = 0;
                for (int k = 0; k < moves.length; k++) {
                    mean += probabilities[k][i] * moves[k][i];
                }
                for (int k = 0; k < moves.length; k++) {
                    double change = ofProbabilities ? change(moves, mean, i, k) : moves[k][i];
                    errors[k][i] += shifts[i] == 0 ? change * change : Double.NaN;
                }
            }
        }
        List.of(errors).forEach(variances -> Tile.column(variances).update(Math::sqrt));
        return errors;
    }

    /** Adds the gradient, by the coefficients, of a weighted sum of one level's probabilities. Rows of weight 0 may hold anything. */
    public void addGradient(int level, double[] weights, double[] gradient) {
        boolean isLast = level + 1 == layout.levels();
        for (int set = 0; set < layout.sets(); set++) {
            var slopes = new double[x.rows()];
            for (int i = 0; i < slopes.length; i++) {
                double slope = isOrdinal
                        ? densities[level][i] - (isLast ? 0 : densities[level + 1][i])
                        : probabilities[level][i] * ((level == set + 1 ? 1 : 0) - probabilities[set + 1][i]);
                slopes[i] = weights[i] == 0 ? 0 : weights[i] * slope;
            }
            var sums = new double[layout.columns()];
            x.addTransposedProduct(slopes, sums);
            layout.add(sums, set, gradient);
        }
        for (int k = Math.max(1, level); isOrdinal && k <= (isLast ? level : level + 1); k++) {
            for (int i = 0; i < x.rows(); i++) {
                gradient[layout.threshold(k - 1)] +=
                        weights[i] == 0 ? 0 : (k == level ? -1 : 1) * weights[i] * densities[k][i];
            }
        }
    }

    /** That of a probability when the predictors move. */
    private double change(double[][] moves, double meanMove, int i, int k) {
        if (!isOrdinal) {
            return probabilities[k][i] * (moves[k][i] - meanMove);
        }
        return (k + 1 < moves.length ? densities[k + 1][i] * moves[k + 1][i] : 0) - densities[k][i] * moves[k][i];
    }
}
