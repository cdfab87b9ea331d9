/** The commands, one class each. Uses the frame and any of the libraries. */
@NullMarked
package tessera.launch.command;

import org.jspecify.annotations.NullMarked;
