/** Internal. Text for a terminal that every module may need: a table of aligned columns, and a line of progress. */
@NullMarked
package tessera.comm.text;

import org.jspecify.annotations.NullMarked;
