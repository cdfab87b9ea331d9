package tessera.glm.design;

import java.util.LinkedHashMap;
import java.util.Map;
import tessera.glm.formula.Terms;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.Pieces;
import tessera.table.Table;

/** Dates count days and times count seconds. This keeps one from being taken for the other, or for a plain number. */
final class TimeUnits {
    private static final String PLAIN = ColumnType.NUMBER.toString();

    private TimeUnits() {}

    /** The type of each predictor column that holds dates or times. */
    static Map<String, String> of(Table table, Terms terms) {
        var types = new LinkedHashMap<String, String>();
        for (String name : terms.predictorColumns()) {
            ColumnType type = table.type(name);
            if (type.isTemporal()) {
                types.put(name, type.toString());
            }
        }
        return types;
    }

    /** Refuses new rows whose numbers have another unit than the fitted ones had. Collective. */
    static void requireAsFitted(Table table, Encoding encoding) {
        for (String name : encoding.terms().predictorColumns()) {
            ColumnType type = table.type(name);
            Pieces<Column> column = table.pieces(name);
            String fitted = encoding.timeColumns().getOrDefault(name, PLAIN);
            String given = type.isTemporal() ? type.toString() : PLAIN;
            if (!given.equals(fitted) && type != ColumnType.TEXT) {
                RowCheck.refuse(
                        table,
                        column.map(piece -> row -> !piece.isMissing(row)),
                        row -> name + " was a " + fitted + " when the model was fitted, but it is the " + given + " "
                                + column.at(row, Column::text) + " in " + RowCheck.place(table, row)
                                + ". Write it as the fitted data did.");
            }
        }
    }

    /** Whether one counts days and the other seconds. */
    static boolean clash(ColumnType a, ColumnType b) {
        return a.isTemporal() && b.isTemporal() && (a == ColumnType.DATE) != (b == ColumnType.DATE);
    }
}
