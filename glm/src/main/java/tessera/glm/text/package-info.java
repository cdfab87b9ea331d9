/** Numbers and tables laid out for people to read. It knows nothing of models. */
@NullMarked
package tessera.glm.text;

import org.jspecify.annotations.NullMarked;
