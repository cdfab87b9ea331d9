/**
 * Which new rows a fit determines: those that keep the dependencies among its columns and, for separated data, those that
 * have a limit. It uses the design and the sparse vectors of the information.
 */
@NullMarked
package tessera.glm.limit;

import org.jspecify.annotations.NullMarked;
