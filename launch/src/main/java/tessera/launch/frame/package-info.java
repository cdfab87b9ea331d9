/** What all commands share: their options, their output, their errors and their exit statuses. Uses comm, dmat and start. */
@NullMarked
package tessera.launch.frame;

import org.jspecify.annotations.NullMarked;
