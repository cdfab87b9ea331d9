package tessera.glm;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.ejml.simple.SimpleMatrix;
import tessera.comm.Communicator;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.glm.design.ModelFrame;
import tessera.glm.formula.Role;
import tessera.glm.formula.Terms;
import tessera.glm.information.CoefficientMatrix;
import tessera.table.Table;

/** A fitted model. It keeps hold of the table; {@link #summary} and {@link #model} do not. */
public final class GlmFit {
    private final Specification specification;
    private final Communicator world;
    private final ModelFrame frame;
    private final FitResult result;
    private final Summary summary;

    GlmFit(Specification specification, ModelFrame frame, FitResult result) {
        this.specification = specification;
        this.frame = frame;
        this.result = result;
        world = frame.table().communicator();
        Summary plain = BasisCoefficients.of(frame.encoding(), result.summary())
                .map(result.summary()::with)
                .orElse(result.summary());
        summary = frame.encoding()
                .terms()
                .extras()
                .value(Role.SUBSET)
                .map(condition -> plain.with(new Subset(condition.toString(), frame.excludedRows())))
                .orElse(plain);
    }

    public Summary summary() {
        return summary;
    }

    /** The summary with the intervals and tests that are asked for, ready to print or write. Collective. */
    public Inference inference(InferenceOptions options) {
        specification.require(options.features());
        return options.infer(this, () -> Optional.of(covariance()));
    }

    /** The ranks that hold the fitted rows. */
    public Communicator communicator() {
        return world;
    }

    /** Why there is no {@link #model}, as a clause. Empty if there is one. */
    public Optional<String> whyNoModel() {
        return result.whyNoModel();
    }

    /**
     * What predicts, and can be saved. For separated data it is the limiting model. Throws a {@link TesseraException} if the
     * fit did not converge. With absorbed factors it is collective, and gives every rank all their levels.
     */
    public Model model() {
        requireModel("cannot predict");
        return result.model();
    }

    /**
     * A row for each level of the absorbed factors: {@code factor}, {@code level}, {@code effect}, the number of its connected
     * {@code group}, and whether it is a {@code reference}, whose effect is set to 0. The factor with the most levels comes
     * first, has no reference, and so includes the intercept. Collective.
     */
    public Table effects() {
        if (!(result instanceof AbsorbedFit absorbed)) {
            throw new TesseraException("This fit has no absorbed factors. They follow a | in the formula.");
        }
        requireModel("has no effects");
        Table.Builder table = Table.builder(communicator());
        LevelEffect.columns(absorbed.effects()).forEach(table::add);
        return table.build();
    }

    private void requireModel(String lack) {
        if (whyNoModel().isPresent()) {
            throw new TesseraException(
                    "This fit " + lack + ": " + whyNoModel().orElseThrow() + "."
                            + summary.problem().map(problem -> " " + problem).orElse(""),
                    summary.remedies().toArray(Remedy[]::new));
        }
    }

    /**
     * This rank's part of what {@code model().withCovariance()} writes. Rank 0 has all of it, so no other rank need hold p²
     * numbers. Collective.
     */
    public GroupFits.Part modelPartWithCovariance() {
        Model whole = model().withCovarianceOn(0);
        return communicator().rank() == 0 ? whole::write : _ -> {};
    }

    /**
     * The covariance matrix of the coefficients, with NaN for those that have no standard error. For a model of over 1,000
     * columns it is collective, and gathers p² numbers on every rank.
     */
    public SimpleMatrix covariance() {
        specification.require(Set.of(GlmFeature.COVARIANCE));
        return withUnknownErrors(result.covarianceRoot().timesOwnTranspose());
    }

    /** The same on one rank alone. Collective. */
    Optional<SimpleMatrix> covarianceOn(int rank) {
        CoefficientMatrix covarianceRoot = result.covarianceRoot();
        if (covarianceRoot.holders().isEmpty()) {
            return communicator().rank() == rank ? Optional.of(covariance()) : Optional.empty();
        }
        return ModelCovariance.gatherOn(rank, covarianceRoot).map(root -> {
            Tile product = Tile.zeros(root.rows(), root.rows());
            Kernels.multiplySymmetric(1, root, 0, product);
            return withUnknownErrors(product.mirrorLower());
        });
    }

    private SimpleMatrix withUnknownErrors(Tile product) {
        var covariance = new SimpleMatrix(product.rows(), product.rows());
        // 0 times the errors carries their NaN along.
        double[] zeros = summary.coefficients().stream()
                .mapToDouble(row -> 0 * row.stdError())
                .toArray();
        for (int i = 0; i < zeros.length; i++) {
            for (int j = 0; j < zeros.length; j++) {
                covariance.set(i, j, product.get(i, j) + zeros[i] + zeros[j]);
            }
        }
        return covariance;
    }

    /** Intervals from the profile likelihood, as R's {@code confint} gives. Each takes about ten fits. Collective. */
    public List<Interval> profileIntervals(double level) {
        specification.require(Set.of(GlmFeature.PROFILE_INTERVALS));
        return result.profileIntervals(level);
    }

    /** The analysis of deviance, with terms added in turn as by R's {@code anova}. A fit for each term. Collective. */
    public List<DevianceStep> anova() {
        specification.require(Set.of(GlmFeature.ANOVA));
        return result.anova();
    }

    /**
     * Tests each term that no other contains, on the same rows: by a fit without it, or by Wald's test under Firth's method and
     * with robust or clustered errors. Collective.
     */
    public TermDeletions drop1() {
        specification.require(Set.of(GlmFeature.DROP1));
        return TermDeletions.of(frame.encoding(), result, !specification.comparesLikelihoods());
    }

    /**
     * The average marginal effect of each variable, with intervals at a level such as 0.95. It predicts all rows twice for a
     * number, and once for each level of a factor. Collective.
     */
    public MarginalEffects margins(double level) {
        return MarginEstimator.estimate(frame, result, level);
    }

    /** The formula's terms, such as {@code a:log(x)}, without the intercept. */
    public List<String> terms() {
        Terms terms = frame.encoding().terms();
        return terms.terms().stream().map(terms::label).toList();
    }

    /** The curves of some {@link #terms}, with Wald intervals at a level such as 0.95. Collective. */
    public List<TermEffect> termEffects(List<String> wanted, double level) {
        List<String> all = terms();
        var tracer = new TermTracer(frame, result, level);
        var effects = new ArrayList<TermEffect>();
        for (String term : wanted) {
            if (!all.contains(term)) {
                throw new TesseraException("The model has no term named '" + term + "'.");
            }
            effects.add(tracer.trace(frame.encoding().terms().terms().get(all.indexOf(term))));
        }
        return List.copyOf(effects);
    }

    /**
     * The fitted mean of each of this rank's rows, or NaN for an incomplete one. For a response with levels it is the probability of
     * the row's own. They must fit in memory, as {@link #diagnostics} need not.
     */
    public double[] fitted() {
        return result.fitted();
    }

    /**
     * A row for each of the table's, empty where that is incomplete: {@code fitted}, {@code linear_predictor},
     * {@code deviance_residual}, {@code pearson_residual}, {@code response_residual}, {@code working_residual},
     * {@code leverage} and {@code cooks_distance}. A response with levels has the first and the third. Collective.
     */
    public Table diagnostics() {
        return result.diagnostics();
    }

    /** The rows summed in bins by their linear predictor, for plots whose size does not grow with n. Not for a response with levels. Collective. */
    public BinnedFit binned() {
        return result.binned();
    }

    @Override
    public String toString() {
        return summary.toString();
    }
}
