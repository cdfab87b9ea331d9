/** Internal: turns a command with placeholders, and an item, into a script for bash. Starts no process. */
@NullMarked
package tessera.jobs.shell;

import org.jspecify.annotations.NullMarked;
