/** Other programs, run as the ranks' children: the workings of {@code tessera each} and {@code tessera apply}. */
@NullMarked
package tessera.launch.jobs;

import org.jspecify.annotations.NullMarked;
