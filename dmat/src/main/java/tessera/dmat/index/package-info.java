/**
 * Selecting and rearranging entries by index lists, masks and diagonals, and handing whole rows to a function. Uses
 * views and the logic of entries.
 */
@NullMarked
package tessera.dmat.index;

import org.jspecify.annotations.NullMarked;
