/** Whether the heap has room for some work, and the advice when it has not. It serves the other modules, not users. */
@NullMarked
package tessera.comm.memory;

import org.jspecify.annotations.NullMarked;
