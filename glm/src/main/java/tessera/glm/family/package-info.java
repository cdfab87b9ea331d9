/** The families and links that a model can have, with R's names. */
@NullMarked
package tessera.glm.family;

import org.jspecify.annotations.NullMarked;
