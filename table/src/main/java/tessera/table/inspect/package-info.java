/**
 * Looks through a finished table for what an error message should point to. It is public for Tessera's other modules, not
 * for users. Uses {@code tessera.comm}, {@code tessera.table} and {@code tessera.table.text}.
 */
@NullMarked
package tessera.table.inspect;

import org.jspecify.annotations.NullMarked;
