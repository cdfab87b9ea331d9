package tessera.glm.fit;

import java.util.Optional;
import tessera.glm.information.Information;

/**
 * An objective and its derivatives at some coefficients. Replicated, but for a large information matrix.
 *
 * @param score minus half the gradient of the {@link #value}
 * @param deviance NaN if some mean is outside its range
 * @param predictorSize the weighted length of the linear predictor, to which its rounding errors are proportional
 * @param inverseSquaredResiduals Σ 1 / r² over the Pearson residuals r of the rows that could be separated
 * @param information if it was asked for, and is not singular
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
record Evaluation(
        double[] coefficients,
        double[] score,
        double deviance,
        double penalty,
        double pearson,
        double predictorSize,
        double inverseSquaredResiduals,
        Optional<Information> information) {

    double value() {
        return deviance + penalty;
    }

    boolean isValid() {
        return Double.isFinite(value()) && Double.isFinite(predictorSize);
    }

    Evaluation with(Optional<Information> found) {
        return new Evaluation(
                coefficients, score, deviance, penalty, pearson, predictorSize, inverseSquaredResiduals, found);
    }

    Evaluation penalized(double amount, double[] penalizedScore) {
        return new Evaluation(
                coefficients,
                penalizedScore,
                deviance,
                amount,
                pearson,
                predictorSize,
                inverseSquaredResiduals,
                information);
    }
}
