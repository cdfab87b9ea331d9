/** Reading CSV beside data.table's {@code fread}. Uses the harness and {@code tessera.io}. */
@NullMarked
package tessera.bench.csv;

import org.jspecify.annotations.NullMarked;
