/**
 * Distributed tables of named, typed columns. A {@link tessera.table.Column} is one rank's values and never
 * communicates; a {@link tessera.table.Table} joins the ranks' columns into one sequence of rows. Uses {@code
 * tessera.comm}.
 */
@NullMarked
package tessera.table;

import org.jspecify.annotations.NullMarked;
