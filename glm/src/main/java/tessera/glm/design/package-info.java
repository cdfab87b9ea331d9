/**
 * From a table and terms to a response and a design matrix that is filled block by block. Internal to {@code tessera.glm}.
 * Uses comm, dmat, table, formula and family.
 */
@NullMarked
package tessera.glm.design;

import org.jspecify.annotations.NullMarked;
