package tessera.glm;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.Erfc;
import org.apache.commons.numbers.gamma.LogGamma;
import tessera.glm.family.Family;
import tessera.glm.family.Link;

/**
 * A small sample with far-out x, outlying y or a tiny group, and its likelihood written from the textbook, with none of the
 * fit's code. Beside R's families there are {@code firth}, and {@code theta2} for the negative binomial with θ = 2.
 */
final class HostileSample {
    /** Beyond this θ, differences of log-gamma functions lose more than the Poisson limit does. */
    private static final double LARGEST_THETA = 1e7;

    final String family;
    final String link;
    /** By row, with a first column of ones. */
    final double[][] x;

    final double[] y;

    HostileSample(String family, String link, long seed) {
        this.family = family;
        this.link = link;
        var random = new SplittableRandom(seed * 1_000_003 + (family + link).hashCode());
        int columns = random.nextInt(2, 5);
        int rows = random.nextInt(columns + 6, 36);
        x = new double[rows][columns];
        y = new double[rows];
        double[] slopes = random.doubles(columns, -1.2, 1.2).toArray();
        int groupSize = random.nextInt(3) == 0 ? random.nextInt(2, 5) : 0;
        slopes[columns - 1] *= groupSize > 0 ? 4 : 1;
        if (hasTheta() && random.nextBoolean()) {
            // A few large counts that agree draw θ up, while many small ones that do not draw it down.
            groupSize = random.nextInt(3, 7);
            Arrays.setAll(slopes, j -> slopes[j] / 4 - (j == 0 ? 1 : 0));
            slopes[columns - 1] = random.nextDouble(3, 8);
        }
        double noise = random.nextDouble(0.2, 1.2);
        for (int i = 0; i < rows; i++) {
            Arrays.setAll(x[i], j -> j == 0 ? 1 : random.nextGaussian());
            boolean inGroup = i >= rows - groupSize;
            x[i][columns - 1] = groupSize == 0 ? x[i][columns - 1] : inGroup ? 1 : 0;
            y[i] = draw(dot(x[i], slopes), inGroup ? noise / 20 : noise, random);
        }
        int measured = groupSize > 0 ? columns - 1 : columns;
        for (int k = measured > 1 ? random.nextInt(3) : 0; k > 0; k--) {
            x[random.nextInt(rows)][random.nextInt(1, measured)] =
                    random.nextDouble(5, 40) * (random.nextBoolean() ? 1 : -1);
        }
        for (int k = random.nextInt(3); k > 0; k--) {
            int i = random.nextInt(rows);
            double wild = y[i] * Math.exp(random.nextDouble(-4, 4));
            y[i] = isBinary() ? 1 - y[i] : isCount() ? Math.rint(wild) : wild;
        }
    }

    private double draw(double eta, double noise, SplittableRandom random) {
        if (isBinary()) {
            return random.nextDouble() * (1 + Math.exp(-2 * eta)) < 1 ? 1 : 0;
        }
        double level = Math.exp(1 + eta + noise * random.nextGaussian());
        if (isCount()) {
            return Math.max(0, Math.rint(level + Math.sqrt(level) * random.nextGaussian()));
        }
        return family.equals("gaussian") ? level + noise * random.nextGaussian() : level;
    }

    boolean isBinary() {
        return family.equals("binomial") || family.equals("firth");
    }

    private boolean isCount() {
        return family.equals("poisson") || family.equals("theta2") || hasTheta();
    }

    boolean hasTheta() {
        return family.equals("negative.binomial");
    }

    Data data() {
        var data = new Data(y.length).numbers("y", y);
        IntStream.range(1, x[0].length).forEach(j -> data.numbers("x" + j, i -> x[i][j]));
        return data;
    }

    Glm glm() {
        String formula =
                IntStream.range(1, x[0].length).mapToObj(j -> "x" + j).collect(Collectors.joining(" + ", "y ~ ", ""));
        return switch (family) {
            case "firth" -> Glm.of(formula, Family.binomial()).withFirth();
            case "theta2" -> Glm.of(formula, Family.negativeBinomial(2).withLink(Link.named(link)));
            default -> Glm.of(formula, Family.named(family).withLink(Link.named(link)));
        };
    }

    /** The {@link #loss} of a fit. */
    double loss(Summary summary) {
        double[] parameters = Arrays.copyOf(
                summary.coefficients().stream()
                        .mapToDouble(Coefficient::estimate)
                        .toArray(),
                x[0].length + 1);
        parameters[x[0].length] = Math.log(summary.family().theta());
        return loss(parameters);
    }

    /** −2 times the log-likelihood, but for a constant, at the coefficients and then log θ. Infinite outside its range. */
    double loss(double[] parameters) {
        double theta = hasTheta() ? Math.exp(parameters[x[0].length]) : 2;
        var weights = new double[y.length];
        double sum = 0;
        for (int i = 0; i < y.length; i++) {
            double eta = dot(x[i], parameters);
            double mu = mean(eta);
            double rest = link.equals("logit") || link.equals("probit") ? mean(-eta) : 1 - mu;
            weights[i] = mu * rest;
            sum += family.equals("gaussian") || (mu >= 0 && (!isBinary() || rest >= 0))
                    ? loss(y[i], mu, rest, theta)
                    : Double.NaN;
        }
        sum -= family.equals("firth") ? logDeterminant(weights) : 0;
        return Double.isFinite(sum) ? sum : Double.POSITIVE_INFINITY;
    }

    private double loss(double value, double mu, double rest, double theta) {
        double logMean = value == 0 || !isCount() ? 0 : value * Math.log(mu);
        return switch (theta < LARGEST_THETA ? family : "poisson") {
            case "gaussian" -> (value - mu) * (value - mu);
            case "binomial", "firth" -> -2 * Math.log(value == 1 ? mu : rest);
            case "Gamma" -> 2 * (value / mu - Math.log(value / mu) - 1);
            case "inverse.gaussian" -> (value / mu - 1) * (value / mu - 1) / value;
            case "poisson" -> 2 * (mu - logMean);
            default -> {
                double ways = hasTheta() ? LogGamma.value(value + theta) - LogGamma.value(theta) : 0;
                yield 2 * ((value + theta) * Math.log1p(mu / theta) + value * Math.log(theta) - logMean - ways);
            }
        };
    }

    private double mean(double eta) {
        return switch (link) {
            case "identity" -> eta;
            case "log" -> Math.exp(eta);
            case "logit" -> 1 / (1 + Math.exp(-eta));
            case "probit" -> Erfc.value(-eta / Math.sqrt(2)) / 2;
            case "cauchit" -> 0.5 + Math.atan(eta) / Math.PI;
            case "cloglog" -> -Math.expm1(-Math.exp(eta));
            case "sqrt" -> eta > 0 ? eta * eta : Double.NaN;
            case "inverse" -> 1 / eta;
            default -> 1 / Math.sqrt(eta);
        };
    }

    double predictor(double mu) {
        return switch (link) {
            case "identity" -> mu;
            case "log" -> Math.log(mu);
            case "sqrt" -> Math.sqrt(mu);
            case "inverse" -> 1 / mu;
            case "1/mu^2" -> 1 / (mu * mu);
            default -> Math.log(mu / (1 - mu));
        };
    }

    /** Of Xᵀ W X, by Gram and Schmidt. */
    private double logDeterminant(double[] weights) {
        var columns = new double[x[0].length][y.length];
        double sum = 0;
        for (int j = 0; j < columns.length; j++) {
            for (int i = 0; i < y.length; i++) {
                columns[j][i] = Math.sqrt(weights[i]) * x[i][j];
            }
            for (int k = 0; k < j; k++) {
                double share = dot(columns[k], columns[j]) / dot(columns[k], columns[k]);
                for (int i = 0; i < y.length; i++) {
                    columns[j][i] -= share * columns[k][i];
                }
            }
            sum += Math.log(dot(columns[j], columns[j]));
        }
        return sum;
    }

    private static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int j = 0; j < a.length; j++) {
            sum += a[j] * b[j];
        }
        return sum;
    }
}
