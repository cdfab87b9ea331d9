/** What {@code tessera doctor} finds out, measures and advises. Uses comm, grid, dmat and start. */
@NullMarked
package tessera.launch.doctor;

import org.jspecify.annotations.NullMarked;
