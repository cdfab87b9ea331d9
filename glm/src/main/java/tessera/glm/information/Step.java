package tessera.glm.information;

import tessera.dmat.local.Tile;

/**
 * A change of the coefficients.
 *
 * @param size its length in standard errors, at a dispersion of 1; the deviance should fall by its square
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
public record Step(double[] change, double size) {
    public double[] from(double[] coefficients, double fraction) {
        return Tile.column(coefficients.clone())
                .add(fraction, Tile.column(change))
                .array();
    }
}
