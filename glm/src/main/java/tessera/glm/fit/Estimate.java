package tessera.glm.fit;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import tessera.comm.Op;
import tessera.dmat.local.Tile;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Design;
import tessera.glm.design.Response;
import tessera.glm.design.RowValues;
import tessera.glm.distribution.Distribution.Totals;
import tessera.glm.distribution.Mean;
import tessera.glm.family.Family;
import tessera.glm.information.Aliasing;
import tessera.glm.information.Aliasing.Dependency;
import tessera.glm.information.CoefficientMatrix;
import tessera.glm.information.RowScores;
import tessera.glm.information.SparseVector;
import tessera.table.Pieces;

/**
 * The maximum of a likelihood, in the design's own uncentred columns. For separated data it is the limit: the fit of
 * the rows that remain once those fitted perfectly are set aside. Replicated, except where it gives rows.
 */
public final class Estimate implements Findings {
    private final Optimum optimum;
    /** That of the whole data. */
    private final Aliasing aliasing;
    /** That of the rows that remain. */
    private final Aliasing limitAliasing;

    private final double[] coefficients;
    private final double deviance;
    private final double[] direction;
    private final List<Separation> separations;

    private Estimate(
            Optimum optimum,
            Aliasing aliasing,
            Aliasing limitAliasing,
            double[] coefficients,
            double deviance,
            double[] direction,
            List<Separation> separations) {
        this.optimum = optimum;
        this.aliasing = aliasing;
        this.limitAliasing = limitAliasing;
        this.coefficients = coefficients;
        this.deviance = deviance;
        this.direction = direction;
        this.separations = separations;
    }

    /** By maximum likelihood. Collective. */
    public static Estimate of(Design design, Response response, Family family) {
        boolean seeksTheta = family.estimatesTheta() && Double.isNaN(family.theta());
        StartingValues start = StartingValues.of(
                new Likelihood(design, response, seeksTheta ? Family.poisson().withLink(family.link()) : family));
        Optimum first = InteriorPoint.finish(Irls.maximize(start.likelihood(), start.iterate()));
        Optimum optimum =
                seeksTheta ? ThetaProfile.highest(first, family) : PeakSearch.highest(start.likelihood(), first);
        if (optimum.separation().isEmpty()) {
            return at(optimum, start.aliasing());
        }
        Separation separation = optimum.separation().get();
        Estimate limit = of(design, response.without(separation.rows()), family);
        return limit.reachedAlong(
                new Separation(start.aliasing().spread(separation.direction()), separation.rows()),
                start.aliasing(),
                optimum.iterations());
    }

    /** By Firth's penalized likelihood. Collective. */
    public static Estimate byFirth(Design design, Response response, Family family) {
        StartingValues start = StartingValues.fromResponse(new Likelihood(design, response, family));
        var firth = new Firth(start.likelihood());
        Evaluation point = firth.at(start.iterate().point().coefficients(), true);
        Optimum first = Irls.maximize(firth, Iterate.at(point, start.iterate().information(), firth));
        return at(PeakSearch.highest(firth, first), start.aliasing());
    }

    private static Estimate at(Optimum optimum, Aliasing aliasing) {
        RefinedLeastSquares found = optimum.likelihood().family.isLinear()
                ? RefinedLeastSquares.of(optimum)
                : new RefinedLeastSquares(
                        optimum.likelihood().design.uncentre(optimum.coefficients()),
                        optimum.point().deviance());
        return at(optimum, aliasing, found.coefficients(), found.deviance());
    }

    /** @param kept the coefficients of the kept columns, uncentred */
    static Estimate at(Optimum optimum, Aliasing aliasing, double[] kept, double deviance) {
        double[] coefficients = aliasing.spread(kept);
        return new Estimate(
                optimum, aliasing, aliasing, coefficients, deviance, new double[coefficients.length], List.of());
    }

    /** This estimate as the limit of a fit of more rows, which has the given separation and aliasing. */
    public Estimate reachedAlong(Separation first, Aliasing whole, int earlierIterations) {
        double[] outer = first.direction();
        double largest = Arrays.stream(outer).map(Math::abs).max().orElse(0);
        var signs = new double[outer.length];
        Arrays.setAll(signs, j -> Math.abs(outer[j]) > 1e-12 * largest ? Math.signum(outer[j]) : direction[j]);
        return new Estimate(
                optimum.after(earlierIterations),
                whole,
                limitAliasing,
                coefficients,
                deviance,
                signs,
                Stream.concat(Stream.of(first), separations.stream()).toList());
    }

    @Override
    public boolean isSeparated() {
        return !separations.isEmpty();
    }

    /** In all the design's columns. Each was found among the rows that the earlier ones left. */
    public List<Separation> separations() {
        return separations;
    }

    @Override
    public Termination termination() {
        return optimum.termination();
    }

    @Override
    public int iterations() {
        return optimum.iterations();
    }

    @Override
    public List<LowerPeak> lowerPeaks() {
        return optimum.lowerPeaks();
    }

    @Override
    public Family family() {
        return optimum.likelihood().family;
    }

    @Override
    public long rows() {
        return optimum.likelihood().rows;
    }

    /** The prior weights of this rank's rows, with 0 for those that are separated. */
    public RowValues remainingWeights() {
        return optimum.likelihood().response.weight();
    }

    @Override
    public int[] kept() {
        return aliasing.kept().clone();
    }

    @Override
    public double[] coefficients() {
        return coefficients.clone();
    }

    @Override
    public BitSet diverging() {
        var diverging = new BitSet();
        if (isSeparated()) {
            freed().forEach(dependency -> Arrays.stream(dependency.involved()).forEach(diverging::set));
        }
        return diverging;
    }

    /** A basis of the directions that move separated rows, and no others. */
    public List<SparseVector> freeDirections() {
        return freed().map(Dependency::vector).toList();
    }

    /** The dependencies that hold only once the separated rows are set aside. */
    private Stream<Dependency> freed() {
        return limitAliasing.dependencies().stream()
                .filter(dependency -> Arrays.binarySearch(aliasing.kept(), dependency.column()) >= 0);
    }

    @Override
    public double direction(int column) {
        return direction[column];
    }

    @Override
    public int[] nearlyDependent() {
        int[] columns = optimum.information().nearlyDependent(optimum.likelihood().design);
        for (int k = 0; k < columns.length; k++) {
            columns[k] = limitAliasing.kept()[columns[k]];
        }
        return columns;
    }

    @Override
    public List<SparseVector> nullVectors() {
        return aliasing.nullVectors();
    }

    @Override
    public double deviance() {
        return deviance;
    }

    @Override
    public double nullDeviance(Design design, Response response) {
        return Deviances.ofNullModel(design, response, family());
    }

    @Override
    public boolean isExact() {
        return Math.sqrt(pearson()) <= 4 * Math.ulp(1.0) * optimum.point().predictorSize();
    }

    @Override
    public double pearson() {
        return family().isLinear() ? deviance : optimum.point().pearson();
    }

    @Override
    public CoefficientMatrix root() {
        return uncentred(optimum.information().root());
    }

    @Override
    public CoefficientMatrix sandwichRoot() {
        Likelihood likelihood = optimum.likelihood();
        BlockFunction squaredScores = x -> Tile.column(likelihood.fit(x, optimum.coefficients()).scores)
                .update(u -> u * u)
                .array();
        return uncentred(optimum.information().sandwichRoot(likelihood.design, squaredScores));
    }

    @Override
    public RowScores scores() {
        Likelihood likelihood = optimum.likelihood();
        return new RowScores(
                optimum.information().root(),
                root(),
                (slots, sums) ->
                        likelihood.sweep(optimum.coefficients(), (x, fitted) -> x.addRows(fitted.scores, slots, sums)));
    }

    private CoefficientMatrix uncentred(CoefficientMatrix root) {
        return root.uncentred(optimum.likelihood().design).spread(limitAliasing.kept(), coefficients.length);
    }

    /** The linear predictor of this rank's rows. Collective unless the layout is whole. */
    public Pieces<double[]> linearPredictor(Pieces<?> layout) {
        Likelihood likelihood = optimum.likelihood();
        return likelihood.design.collect(x -> likelihood.fit(x, optimum.coefficients()).eta, layout);
    }

    /** The leverage of this rank's rows. Collective. */
    public Pieces<double[]> leverage(Pieces<?> layout) {
        Likelihood likelihood = optimum.likelihood();
        BlockFunction forms = optimum.information().root().squaredLengths(likelihood.design);
        BlockFunction weights = likelihood.weightsAt(optimum.point().coefficients());
        return likelihood.design.collect(
                x -> Tile.column(forms.of(x)).scaleRows(weights.of(x), 0).array(), layout);
    }

    @Override
    public double logLikelihood(RowValues trials) {
        Likelihood likelihood = optimum.likelihood();
        Response response = likelihood.response;
        Family family = family();
        if (family.isBinomial()
                && response.statistics().binary()
                && response.statistics().whole()) {
            return -deviance / 2; // the saturated model gives such responses the probability 1
        }
        var totals = new Totals(deviance, likelihood.totalWeight, likelihood.rows);
        if (family.isLinear() && response.statistics().whole() && totals.weight() == (double) totals.rows()) {
            return totals.weight()
                    * likelihood.distribution.logLikelihood(0, 1, 1, new Mean(), totals); // the same in every row
        }
        double[] sum = {0};
        Optional<DoubleUnaryOperator> known = likelihood.distribution.saturatedLogLikelihood();
        if (known.isPresent()) {
            DoubleUnaryOperator saturated = known.get();
            response.sweep(block -> {
                for (int i = 0; i < block.rows(); i++) {
                    sum[0] += block.weight[i] > 0 ? block.weight[i] * saturated.applyAsDouble(block.y[i]) : 0;
                }
            });
            return likelihood.world().allreduce(sum[0], Op.SUM) - deviance / 2;
        }
        likelihood.sweep(optimum.point().coefficients(), (x, fitted) -> {
            double[] counts = trials.toArray(x.first(), x.rows());
            for (int i = 0; i < counts.length; i++) {
                if (fitted.prior[i] > 0) {
                    sum[0] += likelihood.distribution.logLikelihood(
                            fitted.y[i], counts[i], fitted.prior[i], fitted.means[i], totals);
                }
            }
        });
        return likelihood.world().allreduce(sum[0], Op.SUM);
    }

    @Override
    public double thetaStandardError() {
        return ThetaEstimator.standardError(optimum);
    }
}
