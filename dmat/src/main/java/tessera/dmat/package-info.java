/** Distributed dense matrices, products and factorizations. */
@NullMarked
package tessera.dmat;

import org.jspecify.annotations.NullMarked;
