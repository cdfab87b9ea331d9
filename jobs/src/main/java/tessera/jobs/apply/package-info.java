/** Internal: feeds groups to a command, and joins what it prints into one table. */
@NullMarked
package tessera.jobs.apply;

import org.jspecify.annotations.NullMarked;
