/**
 * Internal. How independent jobs reach the ranks: handed out by rank 0, or borrowed from their owners. Jobs run on threads of their
 * own, so that each rank's thread stays free to answer the others. Uses {@code tessera.comm}.
 */
@NullMarked
package tessera.comm.schedule;

import org.jspecify.annotations.NullMarked;
