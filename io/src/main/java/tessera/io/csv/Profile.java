package tessera.io.csv;

import java.util.List;

/** What one column holds in some rows of the sample: its values that are not missing, counted by kind. */
record Profile(int values, int withPoint, int withComma, int plain) {
    static Profile of(List<Row> rows, int column, List<String> missing) {
        int values = 0;
        int withPoint = 0;
        int withComma = 0;
        int plain = 0;
        for (Row row : rows) {
            String cell = row.cell(column);
            if (!CellText.isMissingNumber(cell, missing)) {
                boolean point = !Double.isNaN(NumberText.parse(cell, '.'));
                boolean comma = !Double.isNaN(NumberText.parse(cell, ','));
                values++;
                withPoint += point ? 1 : 0;
                withComma += comma ? 1 : 0;
                plain += (point || comma) && !NumberText.isFragile(cell) ? 1 : 0;
            }
        }
        return new Profile(values, withPoint, withComma, plain);
    }

    boolean isNumeric() {
        return values > 0 && Math.max(withPoint, withComma) == values;
    }

    boolean isMostlyNumeric() {
        return 2 * Math.max(withPoint, withComma) > values;
    }

    /** Whether the column is numeric with this decimal mark, and not with the other. */
    boolean proves(char mark) {
        return isNumeric() && (mark == '.' ? withComma : withPoint) < values;
    }

    /** Whether the column will need more than the fast path for numbers. */
    boolean isWordy() {
        return plain < values;
    }
}
