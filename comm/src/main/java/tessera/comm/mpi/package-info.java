/**
 * Internal. Native MPI as a wire, with the library's own collectives. Uses the wire and what lies below it.
 */
@NullMarked
package tessera.comm.mpi;

import org.jspecify.annotations.NullMarked;
