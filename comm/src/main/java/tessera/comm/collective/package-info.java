/**
 * Internal. Groups of ranks, and the collectives, written once over point-to-point messages. Uses messages and the transport
 * contract.
 */
@NullMarked
package tessera.comm.collective;

import org.jspecify.annotations.NullMarked;
