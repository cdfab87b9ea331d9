/**
 * Apache Arrow's IPC files and streams (Feather). Arrow's own classes parse the metadata. Column buffers are converted
 * here, straight to and from a table's arrays, so that files need neither Arrow's allocator nor the JVM flag that it asks
 * for. Uses {@code comm}, {@code table}, {@code io} and {@code io.binary}.
 */
@NullMarked
package tessera.io.ipc;

import org.jspecify.annotations.NullMarked;
