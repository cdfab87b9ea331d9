/**
 * Eigenvalues of symmetric matrices and singular values of any: reduction to two diagonals, divide and conquer on those,
 * and what is built on them. Uses views, products, QR, moments and the tall kernels.
 */
@NullMarked
package tessera.dmat.spectral;

import org.jspecify.annotations.NullMarked;
