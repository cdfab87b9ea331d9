package tessera.io;

import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.Pieces;
import tessera.table.TextColumn;

/** The user's own signs for a missing value, in any format. A number such as -999 counts however it is written. */
record MissingCodes(List<String> spellings) {
    private static final String NUMBER = "[-+]?(\\d+([.,]\\d*)?|[.,]\\d+)([eE][-+]?\\d+)?";

    /** Takes over the column's arrays. Numbers on disk stay as they are there, and lose the codes whenever they are read. */
    Pieces<Column> applyTo(Pieces<Column> column) {
        if (spellings.isEmpty()) {
            return column;
        }
        Optional<Pieces.Numbers> numbers = column.numbers().map(stored -> {
            double[] codes = numericCodes(column.get(0).type());
            return (first, count, into, at) -> {
                stored.fill(first, count, into, at);
                erase(codes, into, at, at + count);
            };
        });
        return column.map(this::applyTo).withNumbers(numbers);
    }

    private Column applyTo(Column column) {
        return switch (column) {
            case NumberColumn numbers -> applyToNumbers(numbers);
            case IntegerColumn integers -> applyToIntegers(integers);
            case TextColumn text -> applyToText(text);
        };
    }

    private Column applyToNumbers(NumberColumn column) {
        erase(numericCodes(column.type()), column.values(), 0, column.size());
        return column;
    }

    private double[] numericCodes(ColumnType type) {
        return spellings.stream()
                .filter(spelling -> type == ColumnType.NUMBER && spelling.matches(NUMBER))
                .mapToDouble(spelling -> Double.parseDouble(spelling.replace(',', '.')))
                .toArray();
    }

    private static void erase(double[] codes, double[] values, int from, int to) {
        for (double code : codes) {
            for (int row = from; row < to; row++) {
                values[row] = values[row] == code ? Double.NaN : values[row];
            }
        }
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
