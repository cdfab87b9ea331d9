/**
 * Process grids, the index arithmetic of matrices dealt over them, and redistribution from one layout to another. Uses
 * {@code tessera.comm} alone.
 */
@NullMarked
package tessera.grid;

import org.jspecify.annotations.NullMarked;
