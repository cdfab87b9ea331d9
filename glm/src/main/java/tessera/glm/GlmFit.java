package tessera.glm;

import java.util.List;
import java.util.Optional;
import org.ejml.simple.SimpleMatrix;
import tessera.comm.Communicator;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.comm.memory.Heap;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.glm.design.Design;
import tessera.glm.design.ModelFrame;
import tessera.glm.fit.Estimate;
import tessera.glm.fit.Termination;
import tessera.glm.information.CoefficientMatrix;
import tessera.glm.limit.Limit;
import tessera.table.Pieces;
import tessera.table.Table;

/** A fitted model. It keeps hold of the table; {@link #summary} and {@link #model} do not. */
public final class GlmFit {
    private final Glm glm;
    private final ModelFrame frame;
    private final Design design;
    private final Estimate estimate;
    private final CoefficientMatrix covarianceRoot;
    private final Summary summary;
    /** Found with the fit, so that {@link #model} need not be collective. Empty if there is no model. */
    private final Optional<Limit> limit;

    private final boolean hasErrors;

    GlmFit(Glm glm, ModelFrame frame, Design design, Estimate estimate) {
        this.glm = glm;
        this.frame = frame;
        this.design = design;
        this.estimate = estimate;
        var summarizer = new Summarizer(glm, frame, estimate);
        CoefficientMatrix root = summarizer.covarianceRoot();
        covarianceRoot = design.cols() > glm.widestReplicated() ? root : root.gathered();
        summary = summarizer.summary(design, covarianceRoot);
        hasErrors = summary.dfResidual() > 0
                || (!summary.family().estimatesDispersion() && glm.covariance() == Covariance.MODEL);
        limit = estimate.termination() == Termination.CONVERGED ? Optional.of(findLimit()) : Optional.empty();
    }

    private Limit findLimit() {
        return estimate.isSeparated() ? Limit.of(design.uncentred(), frame.response(), estimate) : Limit.NONE;
    }

    public Summary summary() {
        return summary;
    }

    /** The summary with the intervals and tests that are asked for, ready to print or write. Collective. */
    public Inference inference(InferenceOptions options) {
        options.requireSuitable(glm);
        return options.infer(this, () -> Optional.of(covariance()));
    }

    /** The ranks that hold the fitted rows. */
    public Communicator communicator() {
        return design.world();
    }

    /** Why there is no {@link #model}, as a clause. Empty if there is one. */
    public Optional<String> whyNoModel() {
        return limit.isPresent() ? Optional.empty() : Optional.of("the search did not converge");
    }

    /**
     * What predicts, and can be saved. For separated data it is the limiting model. Throws a {@link TesseraException} if the
     * fit did not converge.
     */
    public Model model() {
        if (limit.isEmpty()) {
            throw new TesseraException(
                    "This fit cannot predict: " + whyNoModel().orElseThrow() + ". "
                            + summary.problem().orElseThrow(),
                    summary.remedies().toArray(Remedy[]::new));
        }
        return new Model(
                summary.formula(),
                summary.family(),
                frame.encoding(),
                estimate.coefficients(),
                hasErrors
                        ? ModelCovariance.of(covarianceRoot, design.cols() <= glm.widestReplicated())
                        : ModelCovariance.undefined(design.cols()),
                estimate.nullVectors(),
                limit.get());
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
        return withUnknownErrors(covarianceRoot.timesOwnTranspose());
    }

    /** The same on one rank alone. Collective. */
    Optional<SimpleMatrix> covarianceOn(int rank) {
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
        glm.requireMaximumLikelihood();
        return new ProfileLikelihood(design, frame.response(), estimate, summary, level).intervals();
    }

    /** The analysis of deviance, with terms added in turn as by R's {@code anova}. A fit for each term. Collective. */
    public List<DevianceStep> anova() {
        glm.requireMaximumLikelihood();
        return DevianceStep.table(frame, design, estimate.kept(), summary);
    }

    /** The fitted mean of each of this rank's rows, or NaN for an incomplete one. They must fit in memory, as {@link #diagnostics} need not. */
    public double[] fitted() {
        int rows = design.rows().count();
        new Heap(communicator())
                .require(
                        "Holding all fitted values at once",
                        FittedRows.ARRAYS * Heap.ofArray((double) Double.BYTES * rows));
        return FittedRows.of(frame, estimate, Pieces.whole(rows)).get(0).fitted();
    }

    /**
     * A row for each of the table's, empty where that is incomplete: {@code fitted}, {@code linear_predictor},
     * {@code deviance_residual}, {@code pearson_residual}, {@code response_residual}, {@code working_residual},
     * {@code leverage} and {@code cooks_distance}. Collective.
     */
    public Table diagnostics() {
        return FittedRows.diagnostics(frame, estimate, summary);
    }

    /** The rows summed in bins by their linear predictor, for plots whose size does not grow with n. Collective. */
    public BinnedFit binned() {
        return BinnedFit.of(
                communicator(), FittedRows.of(frame, estimate, design.layoutFor(FittedRows.ARRAYS)), summary);
    }

    @Override
    public String toString() {
        return summary.toString();
    }
}
