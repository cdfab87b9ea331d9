/**
 * Distributed dense matrices: {@link tessera.dmat.DdMatrix} and its factorizations. These types are a thin front
 * that checks arguments; the algorithms are in the sub-packages, which serve Tessera's own modules and may change.
 */
@NullMarked
package tessera.dmat;

import org.jspecify.annotations.NullMarked;
