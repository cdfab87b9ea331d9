/**
 * Delimited text, read and written in parallel.
 *
 * <p>Reading has four steps. {@code Layout} learns a file's dialect and header from its first rows. {@code Share} cuts
 * the files at record boundaries into one run of bytes per rank, and counts their rows. {@code RowParser} fills arrays of
 * exactly that length: plain numbers directly, anything else as a code for its spelling. {@code ColumnTyper} then lets
 * the ranks agree on each column's type from the distinct spellings alone.
 *
 * <p>Uses {@code tessera.io}, {@code table}, {@code comm} and FastDoubleParser.
 */
@NullMarked
package tessera.io.csv;

import org.jspecify.annotations.NullMarked;
