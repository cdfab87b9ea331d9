/** Starts this command line again as the ranks of an MPI or MPJ Express job. Uses comm and table. */
@NullMarked
package tessera.launch.start;

import org.jspecify.annotations.NullMarked;
