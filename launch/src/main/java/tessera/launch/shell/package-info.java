/** The interactive shell: JShell compiles each line on rank 0, and every rank runs it. Uses comm, dmat, program and start. */
@NullMarked
package tessera.launch.shell;

import org.jspecify.annotations.NullMarked;
