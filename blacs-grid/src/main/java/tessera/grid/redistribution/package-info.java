/** Copies a matrix from one layout to another. Uses the grid's index arithmetic. */
@NullMarked
package tessera.grid.redistribution;

import org.jspecify.annotations.NullMarked;
