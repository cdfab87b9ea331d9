/**
 * Internal. The contract of a transport, and the matching of messages with receives that all transports share. Uses messages and
 * the job.
 */
@NullMarked
package tessera.comm.transport;

import org.jspecify.annotations.NullMarked;
