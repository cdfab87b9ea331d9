package tessera.glm.fit;

import tessera.glm.design.BlockFunction;
import tessera.glm.information.Information;

/**
 * Firth's (1993) penalized logistic regression, whose estimates are finite even for separated data: the deviance less
 * log det Xᵀ W X. Its score is that of data in which each row has gained h / 2 successes and h / 2 failures, h being its
 * leverage.
 */
record Firth(Likelihood likelihood) implements Objective {
    /** The penalty needs the information, so every evaluation has it. */
    @Override
    public Evaluation at(double[] coefficients, boolean withInformation) {
        Evaluation plain = likelihood.at(coefficients, true);
        if (plain.information().isEmpty()) {
            return plain.penalized(Double.POSITIVE_INFINITY, plain.score());
        }
        Information information = plain.information().get();
        BlockFunction forms = information.root().squaredLengths(likelihood.design);
        double[] score = likelihood.transposedProduct(x -> {
            FittedBlock fitted = likelihood.fit(x, coefficients);
            double[] scores = forms.of(x);
            for (int i = 0; i < x.rows(); i++) {
                double leverage = fitted.weights[i] * scores[i];
                scores[i] = fitted.weights[i] > 0
                        ? fitted.scores[i] + leverage * (0.5 - fitted.means[i].value())
                        : fitted.scores[i];
            }
            return scores;
        });
        return plain.penalized(-information.logDeterminant(), score);
    }

    @Override
    public boolean isPenalized() {
        return true;
    }
}
