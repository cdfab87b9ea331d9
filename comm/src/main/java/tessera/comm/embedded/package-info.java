/**
 * Internal. Ranks that are threads of one process. Uses messages, the job and the transport contract.
 */
@NullMarked
package tessera.comm.embedded;

import org.jspecify.annotations.NullMarked;
