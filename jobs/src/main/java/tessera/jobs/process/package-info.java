/** Internal: a rank's child processes, their environment and their scratch files. */
@NullMarked
package tessera.jobs.process;

import org.jspecify.annotations.NullMarked;
