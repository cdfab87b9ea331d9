package tessera.glm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.ContinuousDistribution;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.dmat.local.Tile;
import tessera.glm.design.Design;
import tessera.glm.design.ModelFrame;
import tessera.glm.design.Response;
import tessera.glm.design.RowValues;
import tessera.glm.family.Family;
import tessera.glm.family.Link;
import tessera.glm.fit.Findings;
import tessera.glm.fit.LowerPeak;
import tessera.glm.fit.Termination;
import tessera.glm.information.CoefficientMatrix;
import tessera.glm.text.Digits;

/** Turns an estimate into a summary: standard errors, tests, and words for whatever is unusual. Collective. */
final class Summarizer {
    static final String NO_EXTRA_VARIANCE =
            "The likelihood is greatest with no extra variance, so theta is infinite and this is the Poisson fit.";

    private static final int MOST_NAMED = 12;

    /**
     * What an estimate rests on, which absorbed factors make differ from its frame.
     *
     * @param response that of the rows used
     * @param trials those of the estimate's own rows
     */
    record Basis(
            Response response,
            RowValues trials,
            Optional<Absorption> absorption,
            Optional<Clustering> clustering,
            List<String> notes) {
        /** Collective. */
        static Basis of(ModelFrame frame) {
            requireRows(frame);
            return new Basis(frame.response(), frame.trials(), Optional.empty(), Clustering.of(frame), List.of());
        }
    }

    private final Specification specification;
    private final Basis basis;
    private final ModelFrame frame;
    private final Findings estimate;
    private final Family family;
    private final List<Coefficient> unfitted;

    private final BitSet diverging;
    private final int[] kept;
    private final long n;
    private final long dfResidual;
    private final int rank;
    private final double dispersion;
    private final Optional<Clustering.Errors> clustered;

    Summarizer(Specification specification, ModelFrame frame, Findings estimate, Basis basis) {
        this.basis = basis;
        this.specification = specification;
        this.frame = frame;
        this.estimate = estimate;
        family = estimate.family();
        List<Coefficient> all = ResponseLevels.coefficients(frame.encoding(), family);
        // Absorbed factors take the intercept's place.
        unfitted = all.subList(basis.absorption.isPresent() ? 1 : 0, all.size());
        diverging = estimate.diverging();
        kept = estimate.kept();
        n = basis.response.statistics().rows();
        rank = Math.toIntExact(
                kept.length + basis.absorption.map(Absorption::rank).orElse(0L));
        dfResidual = n - rank;
        dispersion = family.estimatesDispersion() ? perDegree(estimate.pearson()) : 1;
        boolean hasErrors = estimate.termination() == Termination.CONVERGED;
        clustered = basis.clustering.map(clusters -> clusters.errors(
                hasErrors ? Optional.of(estimate.scores()) : Optional.empty(), unfitted.size(), n, rank));
    }

    static void requireRows(ModelFrame frame) {
        if (frame.response().statistics().rows() == 0) {
            throw new TesseraException("No row is left to fit: every complete row has a weight of 0.");
        }
    }

    private double perDegree(double total) {
        return dfResidual > 0 ? total / (double) dfResidual : Double.NaN;
    }

    /** L, such that L Lᵀ is the covariance of the coefficients. NaN throughout if there is none. */
    CoefficientMatrix covarianceRoot() {
        if (estimate.termination() != Termination.CONVERGED) {
            return CoefficientMatrix.replicated(Tile.zeros(unfitted.size(), 1).fill(Double.NaN));
        }
        return switch (specification.covariance()) {
            case MODEL ->
                clustered
                        .map(Clustering.Errors::root)
                        .orElseGet(() -> estimate.root().times(Math.sqrt(dispersion)));
            case HC0 -> estimate.sandwichRoot().times(dfResidual > 0 ? 1 : Double.NaN);
            case HC1 -> estimate.sandwichRoot().times(Math.sqrt(perDegree((double) n)));
        };
    }

    /** @param design one of the rows used, whose intercept makes the null model */
    Summary summary(Design design, CoefficientMatrix covarianceRoot) {
        Status status = estimate.isSeparated()
                ? Status.SEPARATED
                : estimate.termination() == Termination.CONVERGED ? Status.CONVERGED : Status.NOT_CONVERGED;
        double aic = family.hasLikelihood()
                ? 2 * (rank + family.extraParameters() - estimate.logLikelihood(basis.trials))
                : Double.NaN;
        return new Summary(
                frame.encoding().terms().formula(),
                family,
                frame.event().map(value -> frame.encoding().terms().response() + " = " + value),
                status,
                problem(),
                remedies(),
                estimate.iterations(),
                n,
                frame.droppedRows(),
                rank,
                coefficients(covarianceRoot),
                diverging.isEmpty() ? List.of() : names(diverging.stream()),
                estimate.deviance(),
                dfResidual,
                estimate.nullDeviance(design, basis.response),
                n - (long) frame.encoding().coefficients(family, design.hasIntercept() ? 1 : 0),
                aic,
                dispersion,
                estimate.thetaStandardError(),
                notes(),
                parts());
    }

    private List<SummaryPart> parts() {
        var parts = new ArrayList<SummaryPart>();
        basis.absorption.ifPresent(parts::add);
        clustered.map(Clustering.Errors::part).ifPresent(parts::add);
        return List.copyOf(parts);
    }

    private List<Coefficient> coefficients(CoefficientMatrix covarianceRoot) {
        ContinuousDistribution reference = Summary.reference(
                family,
                clustered.map(errors -> errors.part().degreesOfFreedom()).orElse(dfResidual));
        double[] estimates = estimate.coefficients();
        double[] errors = covarianceRoot.rowLengths();
        var rows = new ArrayList<Coefficient>();
        for (int j = 0; j < estimates.length; j++) {
            boolean exists = Arrays.binarySearch(kept, j) >= 0 && !diverging.get(j);
            double value = exists ? estimates[j] : Double.NaN;
            double error = exists ? errors[j] : Double.NaN;
            double statistic = value / error;
            double p = Double.isNaN(statistic) ? statistic : 2 * reference.survivalProbability(Math.abs(statistic));
            rows.add(new Coefficient(unfitted.get(j).term(), unfitted.get(j).level(), value, error, statistic, p));
        }
        return List.copyOf(rows);
    }

    private Optional<String> problem() {
        if (estimate.isSeparated()) {
            return Optional.of(separation());
        }
        return switch (estimate.termination()) {
            case CONVERGED -> Optional.empty();
            case ON_BOUNDARY ->
                Optional.of(
                        "The fit did not converge to an ordinary maximum: the likelihood is greatest on the boundary,"
                                + " where some fitted means reach the limit of their range. The estimates are those of the"
                                + " boundary, at which standard errors do not hold. The "
                                + (family.isBinomial() ? Link.LOGIT : Link.LOG) + " link has no such limit.");
            case SEPARATED, NOT_CONVERGED ->
                Optional.of(
                        "The fit did not converge in " + estimate.iterations() + " iterations. The estimates are where"
                                + " it stopped, and cannot be trusted. Check that the family and the link suit the response.");
        };
    }

    private String separation() {
        long perfect = n - estimate.rows();
        String terms = list(diverging.stream()
                .mapToObj(j -> unfitted.get(j).label()
                        + (estimate.direction(j) == 0 ? "" : estimate.direction(j) > 0 ? " (+Inf)" : " (-Inf)"))
                .toList());
        String rest = diverging.cardinality() == kept.length
                ? ""
                : estimate.termination() == Termination.CONVERGED
                        ? " The other coefficients are given at their limits, which the remaining rows determine."
                        : " The fit of the remaining rows did not converge either.";
        return "The data are separated: " + (perfect == n ? "all" : perfect + " of the") + " " + n
                + " rows can be "
                + (family.isCategorical() ? "told perfectly from some other level" : "fitted perfectly")
                + ", so there is no finite estimate for " + (terms.isEmpty() ? "some absorbed effects" : terms) + "."
                + rest
                + " Merge or leave out the levels or terms concerned.";
    }

    private List<Remedy> remedies() {
        boolean logistic = family.name().equals("binomial") && family.isCanonical();
        return estimate.isSeparated() && logistic && basis.absorption.isEmpty() && clustered.isEmpty()
                ? List.of(Remedy.of(GlmOption.FIRTH).when("For finite estimates by Firth's method"))
                : List.of();
    }

    /** What any fit says about how its rows were read. The list may be added to. */
    static List<String> rowNotes(ModelFrame frame) {
        var notes = new ArrayList<>(frame.notes());
        long weightless = frame.design().rows().completeCount()
                - frame.response().statistics().rows();
        if (weightless > 0) {
            notes.add("Rows with a weight of 0 take no part: " + weightless + ".");
        }
        return notes;
    }

    private List<String> notes() {
        List<String> notes = rowNotes(frame);
        basis.absorption.map(Absorption::notes).ifPresent(notes::addAll);
        notes.addAll(basis.notes);
        clustered.map(Clustering.Errors::notes).ifPresent(notes::addAll);
        if (kept.length < unfitted.size()) {
            notes.add("Not defined, being combinations of "
                    + (basis.absorption.isPresent() ? "the absorbed factors and " : "") + "earlier terms: "
                    + named(IntStream.range(0, unfitted.size()).filter(j -> Arrays.binarySearch(kept, j) < 0)) + ".");
        }
        int[] nearlyDependent =
                estimate.termination() == Termination.CONVERGED ? estimate.nearlyDependent() : new int[0];
        if (nearlyDependent.length > 0) {
            notes.add(
                    "Kept, although very nearly combinations of earlier terms: " + named(IntStream.of(nearlyDependent))
                            + ". Their estimates are sensitive to rounding in the data; scale() or poly() may help.");
        }
        if (specification.family().isNegativeBinomial() && !family.isNegativeBinomial()) {
            notes.add(NO_EXTRA_VARIANCE);
        }
        if (!estimate.lowerPeaks().isEmpty()) {
            notes.add(morePeaks(estimate.lowerPeaks().getFirst()));
        }
        if (family.estimatesDispersion() && dfResidual > 0 && estimate.isExact()) {
            notes.add(
                    "The fit is exact but for rounding, so the standard errors and tests say nothing about the data.");
        }
        if (specification.firth()) {
            notes.add("The estimates maximize Firth's penalized likelihood. Deviances and AIC carry no penalty.");
        }
        if (specification.covariance() != Covariance.MODEL) {
            notes.add("The standard errors are robust (" + specification.covariance() + ").");
        }
        return List.copyOf(notes);
    }

    private String morePeaks(LowerPeak next) {
        String likelihood = specification.firth() ? "penalized likelihood" : "likelihood";
        String gap = specification.firth() || specification.family().estimatesTheta()
                ? "the logarithm of the next is lower by " + Digits.significant(next.rise() / 2, 4)
                : "the deviance at the next is greater by " + Digits.significant(next.rise(), 4);
        return "The " + likelihood + " has more than one peak. This is the highest that was found, and " + gap
                + ". Standard errors describe this peak alone; look for outlying rows.";
    }

    private String named(IntStream columns) {
        return list(names(columns));
    }

    private List<String> names(IntStream columns) {
        return columns.mapToObj(j -> unfitted.get(j).label()).toList();
    }

    static String list(List<String> items) {
        return items.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (items.size() > MOST_NAMED ? " and " + (items.size() - MOST_NAMED) + " more" : "");
    }
}
