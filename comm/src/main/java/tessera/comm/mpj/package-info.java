/**
 * Internal. MPJ Express as a wire. Uses the wire and what lies below it.
 */
@NullMarked
package tessera.comm.mpj;

import org.jspecify.annotations.NullMarked;
