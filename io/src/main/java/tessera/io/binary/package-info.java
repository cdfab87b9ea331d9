/**
 * What the binary formats share: dealing rows to ranks, filling columns, limits, and turning a library's failure into a
 * message. It is public for the formats' packages, not for users. Uses {@code comm}, {@code table} and {@code io}.
 */
@NullMarked
package tessera.io.binary;

import org.jspecify.annotations.NullMarked;
