package tessera.dmat;

import java.util.List;

/**
 * A least squares fit that leaves out dependent columns.
 *
 * @param coefficients a row for each column of the matrix, and a column for each right-hand side; NaN in aliased rows
 * @param residuals the right-hand sides less the fitted values
 * @param aliased the columns, from 0, that are combinations of earlier ones
 */
public record LinearFit(DdMatrix coefficients, DdMatrix residuals, List<Integer> aliased) {
    public long rank() {
        return coefficients.getNumRows() - aliased.size();
    }
}
