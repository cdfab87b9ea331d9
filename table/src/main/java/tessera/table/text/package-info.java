/**
 * Work on strings that tables rest on: holding and sorting them as UTF-8, matching column names, quoting values in messages, and
 * finding the distinct strings of all ranks. It is public for Tessera's other modules, not for users. Uses {@code tessera.comm}.
 */
@NullMarked
package tessera.table.text;

import org.jspecify.annotations.NullMarked;
