package tessera.grid;

import tessera.comm.TesseraException;

/**
 * Where the entries of a matrix live: a rank holds those whose row and column are both assigned to it. If the two teams
 * together do not tell all ranks apart, several ranks hold a copy of each entry. Nothing here communicates.
 */
public record Layout(Axis rows, Axis cols) {
    public Layout {
        if (!rows.team().crosses(cols.team())) {
            throw new TesseraException(
                    "The rows and the columns of a layout must be distributed over the two directions of"
                            + " one grid, or one of them not at all.");
        }
    }

    /** The layout in which each rank holds the transpose of what it holds in this one. */
    public Layout t() {
        return new Layout(cols, rows);
    }

    /** The ranks that hold the same entries as this one. */
    public Team copies() {
        if (rows.isWhole()) {
            return cols.team().across();
        }
        return cols.isWhole() ? rows.team().across() : rows.team().alone();
    }

    /** The most entries that any rank holds. */
    public double largestPart() {
        return (double) rows.longestPart() * cols.longestPart();
    }

    /** True only if both layouts put every entry in the same place. */
    public boolean matches(Layout other) {
        return rows.matches(other.rows) && cols.matches(other.cols);
    }

    /** The rank that holds an entry; with copies, the lowest of those that do. */
    public int owner(long i, long j) {
        return rows.owner(i) * rows.team().stride()
                + cols.owner(j) * cols.team().stride();
    }
}
