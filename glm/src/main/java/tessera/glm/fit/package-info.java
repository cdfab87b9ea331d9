/**
 * Maximum likelihood on a design: IRLS, its safeguards and its diagnoses. Internal to {@code tessera.glm}. Uses comm, dmat,
 * design, information and family.
 */
@NullMarked
package tessera.glm.fit;

import org.jspecify.annotations.NullMarked;
