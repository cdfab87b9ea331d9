package tessera.glm.fit;

import java.util.List;
import java.util.Optional;

/** Decides when one search has ended, and how: converged, separated or not converged. Collective. */
final class Verdict {
    /** If the weights worsen the condition number by this much, some have vanished, and steps are mere noise. */
    private static final double LARGEST_CONDITION_GROWTH = 1e7;

    private final Objective objective;
    private final Likelihood likelihood;
    private final double precision;
    private final double worstCondition;

    /** Slow steps are checked for separation once they are this small. */
    private double suspectSize;

    Verdict(Objective objective, Iterate start, double precision) {
        this.objective = objective;
        this.precision = precision;
        likelihood = objective.likelihood();
        worstCondition = LARGEST_CONDITION_GROWTH * start.information().condition();
        suspectSize = 1e-3 * Math.sqrt(start.point().deviance() / (double) likelihood.rows);
    }

    /** In standard errors, the last step is then below 1e-9 √n and below 1e-6. */
    static double fullPrecision(Likelihood likelihood) {
        return Math.min(1e-9, 1e-6 / Math.sqrt((double) likelihood.rows));
    }

    /** A penalty brings vanished weights back. */
    boolean trusts(Iterate here) {
        return objective.isPenalized() || !(here.information().condition() > worstCondition);
    }

    /** The end of the search, if this step shows it. Only a point's own information can. */
    Optional<Optimum> test(Iterate here, Proposal proposal, int iteration) {
        boolean isSmall = isSmall(here, proposal);
        // Separated data also give small steps, but each is nearly as long as the last.
        if (!here.isCurrent() || !(isSmall || (proposal.isSlow() && proposal.size() < suspectSize))) {
            return Optional.empty();
        }
        suspectSize = proposal.size() / 10;
        Evaluation point = here.point();
        if (!objective.isPenalized() && Separation.isPossible(likelihood, point, proposal.scoring())) {
            return Separation.prove(likelihood, point, proposal.scoring())
                    .map(proof ->
                            end(Termination.SEPARATED, here, iteration, point.coefficients(), Optional.of(proof)));
        }
        if (isSmall
                && (objective.isPenalized()
                        || !likelihood.drivesMeanToZero(
                                point.coefficients(), proposal.step().change()))) {
            double[] coefficients = proposal.step().from(point.coefficients(), 1);
            return Optional.of(end(Termination.CONVERGED, here, iteration, coefficients, Optional.empty()));
        }
        boolean isStuck = isSmall && proposal.size() <= 100 * here.roundingError();
        return isStuck ? Optional.of(unfinished(here, iteration)) : Optional.empty();
    }

    boolean expectsEndAfter(Iterate here, Proposal proposal) {
        return isSmall(here, proposal) || 2 * proposal.size() * proposal.shrinkage() <= tolerance(here);
    }

    /**
     * The end of a search that cannot go on. Under a link with heavy tails, the weights of separated rows vanish before the
     * steps are small enough for {@link #test} to look for them.
     */
    Optimum unfinished(Iterate here, int iteration) {
        Evaluation point = here.point();
        Optional<Separation> proof = objective.isPenalized()
                ? Optional.empty()
                : Separation.prove(likelihood, point, here.information().step(point.score()));
        Termination how = proof.isPresent() ? Termination.SEPARATED : Termination.NOT_CONVERGED;
        return end(how, here, iteration, point.coefficients(), proof);
    }

    private boolean isSmall(Iterate here, Proposal proposal) {
        double tolerance = tolerance(here);
        return proposal.size() <= tolerance && proposal.scoring().size() <= 1e4 * tolerance;
    }

    private double tolerance(Iterate here) {
        return Math.max(precision * Math.sqrt(here.point().deviance()), here.roundingError());
    }

    private Optimum end(
            Termination how, Iterate here, int iterations, double[] coefficients, Optional<Separation> proof) {
        return new Optimum(
                how, iterations, likelihood, coefficients, here.point(), here.information(), proof, List.of());
    }
}
