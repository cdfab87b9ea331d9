/** Generalized linear models. */
@NullMarked
package tessera.glm;

import org.jspecify.annotations.NullMarked;
