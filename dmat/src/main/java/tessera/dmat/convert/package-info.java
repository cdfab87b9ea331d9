/**
 * Conversions between a distributed matrix and what one rank holds: arrays, EJML matrices and text. Uses views and
 * indexing.
 */
@NullMarked
package tessera.dmat.convert;

import org.jspecify.annotations.NullMarked;
