/**
 * Operations that go entry by entry: drawing, mapping and reducing. Uses views and the local kernels.
 */
@NullMarked
package tessera.dmat.entry;

import org.jspecify.annotations.NullMarked;
