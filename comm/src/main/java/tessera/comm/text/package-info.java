/** Internal. Text for a terminal that every module may need: a table of aligned columns, and the progress of long work. */
@NullMarked
package tessera.comm.text;

import org.jspecify.annotations.NullMarked;
