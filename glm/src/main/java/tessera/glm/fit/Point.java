package tessera.glm.fit;

import java.util.Optional;
import tessera.dmat.local.Tile;

/**
 * The likelihood at some coefficients. Replicated.
 *
 * @param deviance NaN if some mean is outside its range
 * @param predictorSize the weighted length of the linear predictor, which its rounding errors go by
 * @param slackness Σ 1 / r² over the Pearson residuals r of the rows that could be separated
 * @param crossproduct Xᵀ W X, if it was asked for
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
record Point(
        double[] coefficients,
        double[] score,
        double deviance,
        double pearson,
        double predictorSize,
        double slackness,
        Optional<Tile> crossproduct) {

    boolean isValid() {
        return Double.isFinite(deviance) && Double.isFinite(predictorSize);
    }
}
