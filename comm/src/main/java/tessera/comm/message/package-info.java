/**
 * Internal. What a message is made of: its address, its encodings, and the arithmetic of reductions. Uses the value types of
 * {@code tessera.comm}.
 */
@NullMarked
package tessera.comm.message;

import org.jspecify.annotations.NullMarked;
