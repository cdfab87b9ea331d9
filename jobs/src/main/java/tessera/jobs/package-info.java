/** Other programs, run as the ranks' children: the workings of {@code tessera each} and {@code tessera apply}. */
@NullMarked
package tessera.jobs;

import org.jspecify.annotations.NullMarked;
