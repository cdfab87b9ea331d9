/** The layout of numbers and of JSON. It knows nothing of models, and is internal to glm and report. */
@NullMarked
package tessera.glm.text;

import org.jspecify.annotations.NullMarked;
