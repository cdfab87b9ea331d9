/**
 * Runs other programs on all ranks: {@link tessera.jobs.Each} a shell command for each item, and {@link tessera.jobs.Apply}
 * a program over the groups of a table. Uses comm, table and io. The packages below this one are internal.
 */
@NullMarked
package tessera.jobs;

import org.jspecify.annotations.NullMarked;
