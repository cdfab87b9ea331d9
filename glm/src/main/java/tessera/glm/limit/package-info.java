/**
 * Which new rows a fit determines: those that keep the dependencies among its columns and, for separated data, those that
 * have a limit. It uses the design, the estimate and sparse vectors.
 */
@NullMarked
package tessera.glm.limit;

import org.jspecify.annotations.NullMarked;
