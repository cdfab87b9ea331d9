/**
 * Files to and from tables and matrices, and writing that is all or nothing. Each file format has a sub-package and is
 * found as a {@link tessera.io.TableFormat} service. Uses {@code comm}, {@code grid}, {@code dmat} and {@code table}.
 */
@NullMarked
package tessera.io;

import org.jspecify.annotations.NullMarked;
