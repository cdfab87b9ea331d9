/** {@link tessera.dmat.local.Tile}: a rank's entries of a matrix, and the array that holds them. */
@NullMarked
package tessera.dmat.local;

import org.jspecify.annotations.NullMarked;
