package tessera.glm.fit;

import java.util.Optional;

/** Decides when one search has ended, and how: converged, separated or not converged. Collective. */
final class Verdict {
    /** If the weights worsen the condition number by this much, some have vanished, and steps are mere noise. */
    private static final double LARGEST_CONDITION_GROWTH = 1e7;

    private final Objective objective;
    private final double precision;
    private final double worstCondition;

    /** Slow steps are checked for separation once they are this small. */
    private double suspectSize;

    Verdict(Objective objective, Iterate start, double precision) {
        this.objective = objective;
        this.precision = precision;
        worstCondition = LARGEST_CONDITION_GROWTH * start.information().condition();
        suspectSize = 1e-3 * Math.sqrt(start.point().deviance() / (double) objective.rows());
    }

    /** In standard errors, the last step is then below 1e-9 √n and below 1e-6. */
    static double fullPrecision(Objective objective) {
        return Math.min(1e-9, 1e-6 / Math.sqrt((double) objective.rows()));
    }

    /** A penalty brings vanished weights back. */
    boolean trusts(Iterate here) {
        return objective.isPenalized() || !(here.information().condition() > worstCondition);
    }

    /** The end of the search, if this step shows it. Only a point's own information can. */
    Optional<Ending> test(Iterate here, Proposal proposal, int iteration) {
        boolean isSmall = isSmall(here, proposal);
        // Separated data also give small steps, but each is nearly as long as the last.
        if (!here.isCurrent() || !(isSmall || (proposal.isSlow() && proposal.size() < suspectSize))) {
            return Optional.empty();
        }
        suspectSize = proposal.size() / 10;
        Evaluation point = here.point();
        if (!objective.isPenalized() && Separation.isPossible(objective.margins(), point, proposal.scoring())) {
            return Separation.prove(objective.margins(), point, proposal.scoring())
                    .map(proof -> new Ending(
                            Termination.SEPARATED, iteration, point.coefficients(), here, Optional.of(proof)));
        }
        if (isSmall
                && (objective.isPenalized()
                        || !objective.drivesMeanToZero(
                                point.coefficients(), proposal.step().change()))) {
            double[] coefficients = proposal.step().from(point.coefficients(), 1);
            return Optional.of(new Ending(Termination.CONVERGED, iteration, coefficients, here, Optional.empty()));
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
    Ending unfinished(Iterate here, int iteration) {
        Evaluation point = here.point();
        Optional<Separation> proof = objective.isPenalized()
                ? Optional.empty()
                : Separation.prove(
                        objective.margins(), point, here.information().step(point.score()));
        Termination how = proof.isPresent() ? Termination.SEPARATED : Termination.NOT_CONVERGED;
        return new Ending(how, iteration, point.coefficients(), here, proof);
    }

    private boolean isSmall(Iterate here, Proposal proposal) {
        double tolerance = tolerance(here);
        return proposal.size() <= tolerance && proposal.scoring().size() <= 1e4 * tolerance;
    }

    /** The size of a step that ends the search. */
    double tolerance(Iterate here) {
        return Math.max(precision * Math.sqrt(here.point().deviance()), here.roundingError());
    }
}
