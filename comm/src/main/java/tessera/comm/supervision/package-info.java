/**
 * Internal. How the processes of a job notice failures, deaths and deadlocks, and end together. Uses messages, the job and the
 * wire.
 */
@NullMarked
package tessera.comm.supervision;

import org.jspecify.annotations.NullMarked;
