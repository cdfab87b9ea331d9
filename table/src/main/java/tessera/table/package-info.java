/** Distributed tables of named, typed columns. */
@NullMarked
package tessera.table;

import org.jspecify.annotations.NullMarked;
