/**
 * Internal. The transport between processes: it frames, cuts up and matches messages over the few calls that a library supplies.
 * Uses messages, the job, the transport contract and the collectives.
 */
@NullMarked
package tessera.comm.wire;

import org.jspecify.annotations.NullMarked;
