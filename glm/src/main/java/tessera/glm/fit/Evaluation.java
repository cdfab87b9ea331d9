package tessera.glm.fit;

import java.util.Optional;
import tessera.dmat.local.Tile;

/**
 * The deviance and its derivatives at some coefficients. Replicated.
 *
 * @param deviance NaN if some mean is outside its range
 * @param predictorSize the weighted length of the linear predictor, to which its rounding errors are proportional
 * @param inverseSquaredResiduals Σ 1 / r² over the Pearson residuals r of the rows that could be separated
 * @param crossproduct Xᵀ W X, if it was asked for
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
record Evaluation(
        double[] coefficients,
        double[] score,
        double deviance,
        double pearson,
        double predictorSize,
        double inverseSquaredResiduals,
        Optional<Tile> crossproduct) {

    boolean isValid() {
        return Double.isFinite(deviance) && Double.isFinite(predictorSize);
    }
}
