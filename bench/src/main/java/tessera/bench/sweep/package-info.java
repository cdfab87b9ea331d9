/** Every public operation and every command, at a small and a large size, beside NumPy, data.table or R. It uses the harness. */
@NullMarked
package tessera.bench.sweep;

import org.jspecify.annotations.NullMarked;
