/**
 * What makes the solution of a linear system accurate: row scaling, iterative refinement with residuals in doubled
 * precision, and condition numbers. Uses the factorizations, views and the local kernels.
 */
@NullMarked
package tessera.dmat.solve;

import org.jspecify.annotations.NullMarked;
