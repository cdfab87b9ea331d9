/** The arithmetic of families and links, one row at a time. Internal to {@code tessera.glm}. Uses family. */
@NullMarked
package tessera.glm.distribution;

import org.jspecify.annotations.NullMarked;
