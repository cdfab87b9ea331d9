package tessera.table;

/** Finds the row with a column's least or greatest value. Taking that row keeps the digits that a double would lose. */
enum ExtremeRow {
    LEAST(-1),
    GREATEST(1);

    private final int sign;

    ExtremeRow(int sign) {
        this.sign = sign;
    }

    /** Among one or more rows, from {@code from} up to {@code to}, of any column but text. It is missing only if all are. */
    int among(Column column, int from, int to) {
        int best = from;
        for (int row = from + 1; row < to; row++) {
            if (!column.isMissing(row) && (column.isMissing(best) || sign * compare(column, row, best) > 0)) {
                best = row;
            }
        }
        return best;
    }

    private static int compare(Column column, int a, int b) {
        return column instanceof IntegerColumn integers
                ? Long.compare(integers.values()[a], integers.values()[b])
                : ((NumberColumn) column).compare(a, b);
    }
}
