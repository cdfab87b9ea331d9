/** Process grids, block-cyclic index arithmetic and redistribution. */
@NullMarked
package tessera.grid;

import org.jspecify.annotations.NullMarked;
