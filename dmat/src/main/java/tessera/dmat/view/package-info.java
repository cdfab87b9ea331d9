/**
 * Views of distributed matrices, and the movements of data between ranks on which the algorithms are built. Uses the
 * grid and the local kernels.
 */
@NullMarked
package tessera.dmat.view;

import org.jspecify.annotations.NullMarked;
