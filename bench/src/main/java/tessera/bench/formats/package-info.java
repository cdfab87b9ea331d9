/** The binary formats beside {@code fread}, and Arrow's vectors beside a copy. Uses the harness and the CSV benchmark. */
@NullMarked
package tessera.bench.formats;

import org.jspecify.annotations.NullMarked;
