/** R's formula language: text to expressions to terms. It sees column names, never data. Uses comm and table. */
@NullMarked
package tessera.glm.formula;

import org.jspecify.annotations.NullMarked;
