/** Response distributions and links, one row at a time. Uses comm for its exception. */
@NullMarked
package tessera.glm.family;

import org.jspecify.annotations.NullMarked;
