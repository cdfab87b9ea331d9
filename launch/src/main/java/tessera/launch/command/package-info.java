/** The commands, one class each, and the options and steps that they share. Uses the frame and any of the libraries. */
@NullMarked
package tessera.launch.command;

import org.jspecify.annotations.NullMarked;
