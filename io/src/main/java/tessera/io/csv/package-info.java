/**
 * Delimited text, read and written in parallel.
 *
 * <p>Reading has four steps. {@code LayoutGuess} finds a file's dialect, header and decimal mark from its first rows.
 * {@code FileSplitter} cuts the files at record boundaries into one byte range per rank, and counts their rows. {@code
 * RowParser} guesses nothing, and fills arrays of exactly that length: plain numbers directly, anything else as a code for
 * its spelling. {@code ColumnTyper} then lets the ranks agree on each column's type from the distinct spellings alone.
 *
 * <p>Uses {@code tessera.io}, {@code table}, {@code comm} and FastDoubleParser.
 */
@NullMarked
package tessera.io.csv;

import org.jspecify.annotations.NullMarked;
