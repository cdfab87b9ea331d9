/** Exchanges tables with Apache Arrow's Java vectors, and with other processes through Arrow streams. Uses {@code io.ipc}. */
@NullMarked
package tessera.io.arrow;

import org.jspecify.annotations.NullMarked;
