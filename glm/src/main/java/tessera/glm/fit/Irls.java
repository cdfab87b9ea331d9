package tessera.glm.fit;

import java.util.Optional;
import tessera.comm.text.Phase;

/**
 * Iteratively reweighted least squares, written as Fisher scoring: each step solves Xᵀ W X · change = score. In this form
 * an inexact or reused Xᵀ W X slows the steps but cannot move the point at which they settle. Collective.
 */
public final class Irls {
    private Irls() {}

    static Optimum maximize(FamilyObjective objective, Iterate start) {
        return Optimum.of(search(objective, start), objective.likelihood());
    }

    /** From a valid point, to full precision. */
    public static Ending search(Objective objective, Iterate start) {
        return search(objective, start, Verdict.fullPrecision(objective));
    }

    /** @param precision the size of the last step, as a share of the root of the deviance */
    static Ending search(Objective objective, Iterate start, double precision) {
        var steps = new StepRule(objective);
        var verdict = new Verdict(objective, start, precision);
        Iterate here = start;
        int iteration = 1;
        try (var phase = Phase.steps("iteration", Phase.UNKNOWN)) {
            for (; steps.canGoOn(iteration) && verdict.trusts(here); iteration++) {
                phase.next();
                Proposal step = steps.solve(here);
                phase.converge(step.size(), verdict.tolerance(here));

                Optional<Ending> end = verdict.test(here, step, iteration);
                if (end.isPresent()) {
                    return end.get();
                }

                Optional<Iterate> next = steps.take(here, step, verdict.expectsEndAfter(here, step));
                if (next.isEmpty()) {
                    break;
                }
                here = next.get();
            }
        }
        return verdict.unfinished(here, iteration);
    }
}
