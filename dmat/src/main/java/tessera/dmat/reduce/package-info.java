/**
 * Statistics of each column of a matrix or of all its entries, and covariances. Those of rows are those of the
 * transpose's columns. Uses views, products and the tall kernels.
 */
@NullMarked
package tessera.dmat.reduce;

import org.jspecify.annotations.NullMarked;
