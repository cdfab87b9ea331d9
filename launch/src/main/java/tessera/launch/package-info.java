/** The command line. */
@NullMarked
package tessera.launch;

import org.jspecify.annotations.NullMarked;
