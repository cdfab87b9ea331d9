package tessera.glm.fit;

import java.util.Optional;
import tessera.glm.design.Response;

/**
 * Firth's (1993) penalized logistic regression, whose estimates are finite even for separated data. Its score is that
 * of data in which each row has gained h / 2 successes and h / 2 failures, h being its leverage. Fitting those data
 * raises the penalized likelihood, since log det Xᵀ W X is convex in log W, and repeating it reaches the maximum.
 * Collective.
 */
final class Firth {
    private static final int MOST_ROUNDS = 2000;

    private Firth() {}

    static Optimum maximize(StartingValues start) {
        Likelihood likelihood = start.likelihood();
        Optimum estimate = new Optimum(
                        Termination.CONVERGED,
                        0,
                        likelihood,
                        start.point().coefficients(),
                        start.point(),
                        start.information(),
                        Optional.empty())
                .evaluatedUnder(likelihood);
        for (int round = 0; round < MOST_ROUNDS && estimate.termination() == Termination.CONVERGED; round++) {
            Optimum next = estimate.continueWith(augmented(likelihood, estimate.information()));
            boolean converged = next.iterations() == estimate.iterations() + 1;
            estimate = next.evaluatedUnder(likelihood);
            if (converged) {
                return estimate;
            }
        }
        return estimate.withTermination(Termination.NOT_CONVERGED);
    }

    private static Likelihood augmented(Likelihood likelihood, Information information) {
        Response response = likelihood.response;
        double[] lengths = likelihood.design.squaredLengths(information.root());
        var y = new double[lengths.length];
        var weight = new double[lengths.length];
        for (int row = 0; row < y.length; row++) {
            double leverage = likelihood.weights[row] * lengths[row];
            weight[row] = response.weight()[row] + leverage;
            y[row] = weight[row] == 0 ? 0 : (response.weight()[row] * response.y()[row] + leverage / 2) / weight[row];
        }
        return new Likelihood(
                likelihood.design, new Response(response.world(), y, weight, response.offset()), likelihood.family);
    }
}
