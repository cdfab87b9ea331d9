/**
 * What lies under a table that is larger than the heap: scratch files, and the choice between memory and pieces. It is public
 * for Tessera's other modules, not for users. Uses {@code tessera.comm}.
 */
@NullMarked
package tessera.table.store;

import org.jspecify.annotations.NullMarked;
