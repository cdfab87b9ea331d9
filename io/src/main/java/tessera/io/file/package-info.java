/**
 * What every format needs below the level of tables: reading a file at positions, passing bytes between ranks, and the
 * wording of failures. Internal. Uses {@code comm}, and no other package of {@code io}.
 */
@NullMarked
package tessera.io.file;

import org.jspecify.annotations.NullMarked;
