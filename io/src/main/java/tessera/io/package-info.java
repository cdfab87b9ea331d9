/** Files to and from tables and matrices. */
@NullMarked
package tessera.io;

import org.jspecify.annotations.NullMarked;
