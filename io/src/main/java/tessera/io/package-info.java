/**
 * Files to and from tables and matrices, and writing that is all or nothing. Each file format has a sub-package and is
 * found as a {@link tessera.io.TableFormat} service; only a format needs that interface, {@link tessera.io.MatrixFormat}
 * and {@link tessera.io.Input}. Uses {@code comm}, {@code grid}, {@code dmat}, {@code table} and {@code io.file}.
 */
@NullMarked
package tessera.io;

import org.jspecify.annotations.NullMarked;
