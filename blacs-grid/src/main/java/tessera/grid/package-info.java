/** Process grids, and the index arithmetic of the matrices distributed over them. Uses {@code tessera.comm} alone. */
@NullMarked
package tessera.grid;

import org.jspecify.annotations.NullMarked;
