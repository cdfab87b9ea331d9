/**
 * Generalized linear models with R's names and meanings. {@link tessera.glm.Glm} says what to fit, {@link
 * tessera.glm.GlmFit} is the result, and {@link tessera.glm.Model} is the part of it that predicts and can be saved.
 * {@link tessera.glm.GroupFits} and {@link tessera.glm.ModelSet} are the same for each group of a table. Uses comm, grid, dmat and table.
 */
@NullMarked
package tessera.glm;

import org.jspecify.annotations.NullMarked;
