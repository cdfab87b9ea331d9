/** The command line's entry point and its list of commands. Uses the packages below it. */
@NullMarked
package tessera.launch;

import org.jspecify.annotations.NullMarked;
