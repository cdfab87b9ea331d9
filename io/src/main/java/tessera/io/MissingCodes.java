package tessera.io;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.TextColumn;

/** The user's own signs for a missing value, in any format. A number such as -999 counts however it is written. */
record MissingCodes(List<String> spellings) {
    private static final String NUMBER = "[-+]?(\\d+([.,]\\d*)?|[.,]\\d+)([eE][-+]?\\d+)?";

    /** Takes over the column's arrays. */
    Column applyTo(Column column) {
        if (spellings.isEmpty()) {
            return column;
        }
        return switch (column) {
            case NumberColumn numbers -> applyToNumbers(numbers);
            case IntegerColumn integers -> applyToIntegers(integers);
            case TextColumn text -> applyToText(text);
        };
    }

    private Column applyToNumbers(NumberColumn column) {
        double[] values = column.values();
        spellings.stream()
                .filter(spelling -> column.type() == ColumnType.NUMBER && spelling.matches(NUMBER))
                .mapToDouble(spelling -> Double.parseDouble(spelling.replace(',', '.')))
                .forEach(code -> Arrays.setAll(values, row -> values[row] == code ? Double.NaN : values[row]));
        return column;
    }

    private Column applyToIntegers(IntegerColumn column) {
        var missing = new BitSet();
        for (int row = 0; row < column.size(); row++) {
            missing.set(row, column.isMissing(row) || spellings.contains(column.text(row)));
        }
        return IntegerColumn.of(column.values(), missing, column.width());
    }

    private Column applyToText(TextColumn column) {
        boolean numeric = column.categories()
                .filter(levels -> levels.valueType() == ColumnType.NUMBER || levels.valueType() == ColumnType.INTEGER)
                .isPresent();
        return column.withMissing(value ->
                spellings.contains(value) || (numeric && value.matches(NUMBER) && isExactly(new BigDecimal(value))));
    }

    private boolean isExactly(BigDecimal level) {
        return spellings.stream()
                .filter(spelling -> spelling.matches(NUMBER))
                .anyMatch(spelling -> new BigDecimal(spelling.replace(',', '.')).compareTo(level) == 0);
    }
}
