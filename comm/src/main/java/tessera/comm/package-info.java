/** Ranks, messages, collectives and transports. */
@NullMarked
package tessera.comm;

import org.jspecify.annotations.NullMarked;
