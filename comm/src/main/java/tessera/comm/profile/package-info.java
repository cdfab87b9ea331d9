/**
 * Internal. One rank's record of its operations, and the table and timeline made from such records. Uses the transport's counters.
 */
@NullMarked
package tessera.comm.profile;

import org.jspecify.annotations.NullMarked;
