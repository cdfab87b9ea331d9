/**
 * The information matrix Xᵀ W X of a design: forming it, solving with it, its inverse and the columns that it shows to be
 * aliased. A small one is held whole by every rank, and a large one is block-cyclic. Uses comm, grid, dmat and design.
 */
@NullMarked
package tessera.glm.information;

import org.jspecify.annotations.NullMarked;
