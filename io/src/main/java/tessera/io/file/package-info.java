/**
 * What every format needs below the level of tables: finding files, reading them at positions, passing bytes between
 * ranks, and the wording of failures. Internal. Uses {@code comm} and {@code table}, and no other package of {@code io}.
 */
@NullMarked
package tessera.io.file;

import org.jspecify.annotations.NullMarked;
