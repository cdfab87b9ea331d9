/**
 * Internal. What a message is made of: windows on arrays, their reductions, and addresses. Uses the JDK alone.
 */
@NullMarked
package tessera.comm.message;

import org.jspecify.annotations.NullMarked;
