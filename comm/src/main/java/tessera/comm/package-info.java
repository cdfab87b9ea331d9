/**
 * Ranks, messages and collectives. {@link tessera.comm.Spmd} starts a program on every rank and hands it a {@link
 * tessera.comm.Communicator}; data moves as {@link tessera.comm.Slice}s of primitive arrays. It checks the arguments and
 * leaves the work to its internal packages. Uses the JDK alone: MPI and MPJ Express are bound at run time.
 */
@NullMarked
package tessera.comm;

import org.jspecify.annotations.NullMarked;
