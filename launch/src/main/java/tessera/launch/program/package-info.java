/** Loads a user's program from a source file or a jar. Uses comm and start. */
@NullMarked
package tessera.launch.program;

import org.jspecify.annotations.NullMarked;
