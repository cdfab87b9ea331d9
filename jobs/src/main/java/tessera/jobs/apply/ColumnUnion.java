package tessera.jobs.apply;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.Table;
import tessera.table.TextColumn;

/**
 * Puts outputs with the same column names end to end. A column keeps the type that all outputs with a value in it share, on
 * all ranks. Otherwise it becomes text.
 */
final class ColumnUnion {
    private static final String NO_VALUES = "";
    private static final String TEXT = ColumnType.TEXT.name();
    private static final String NUMBER = ColumnType.NUMBER.name();
    private static final String UNPADDED_INTEGER = "0";

    private ColumnUnion() {}

    /** Collective. */
    static Table of(Communicator world, List<CommandOutput> outputs, List<String> names) {
        Map<String, String> kinds = agreedKinds(world, outputs, names);
        List<String> textual =
                names.stream().filter(name -> TEXT.equals(kinds.get(name))).toList();
        List<Table> asText = world.agree(
                () -> outputs.stream().map(output -> output.asText(textual)).toList());
        Table.Builder joined = Table.builder(world);
        kinds.forEach((name, kind) -> {
            var parts = new ArrayList<>(List.of(missing(kind, 0)));
            for (int k = 0; k < outputs.size(); k++) {
                parts.add(
                        kind.equals(TEXT)
                                ? asText.get(k).text(name)
                                : as(kind, outputs.get(k).table().column(name)));
            }
            joined.add(name, Column.concat(parts));
        });
        return joined.build();
    }

    private static Map<String, String> agreedKinds(
            Communicator world, List<CommandOutput> outputs, List<String> names) {
        List<List<String>> all = world.allgatherStrings(names.stream()
                .map(name -> outputs.stream()
                        .map(output -> kind(output.table().column(name)))
                        .reduce(NO_VALUES, ColumnUnion::common))
                .toList());
        var kinds = new LinkedHashMap<String, String>();
        for (int j = 0; j < names.size(); j++) {
            int column = j;
            String kind = all.stream().map(theirs -> theirs.get(column)).reduce(NO_VALUES, ColumnUnion::common);
            boolean hasFractions = kind.equals(UNPADDED_INTEGER)
                    && !world.all(outputs.stream()
                            .allMatch(output -> isWhole(output.table().columns().get(column))));
            kinds.put(names.get(j), hasFractions ? TEXT : kind);
        }
        return kinds;
    }

    /** A type's name, or for an {@link IntegerColumn} its width. */
    private static String kind(Column column) {
        if (IntStream.range(0, column.size()).allMatch(column::isMissing)) {
            return NO_VALUES;
        }
        return column instanceof IntegerColumn integers
                ? Integer.toString(integers.width())
                : column.type().name();
    }

    private static String common(String a, String b) {
        if (a.equals(NO_VALUES) || b.equals(NO_VALUES) || a.equals(b)) {
            return a.equals(NO_VALUES) ? b : a;
        }
        // Arrow's integers are plain numbers in a batch where none is beyond 2^53.
        return Set.of(a, b).equals(Set.of(NUMBER, UNPADDED_INTEGER)) ? UNPADDED_INTEGER : TEXT;
    }

    private static boolean isWhole(Column column) {
        return !(column instanceof NumberColumn numbers)
                || Arrays.stream(numbers.values())
                        .allMatch(value ->
                                Double.isNaN(value) || (value == Math.rint(value) && Math.abs(value) <= 0x1p53));
    }

    private static Column as(String kind, Column column) {
        String own = kind(column);
        if (own.equals(NO_VALUES)) {
            return missing(kind, column.size());
        }
        if (own.equals(kind)) {
            return column;
        }
        var absent = new BitSet();
        IntStream.range(0, column.size()).filter(column::isMissing).forEach(absent::set);
        return IntegerColumn.of(
                Arrays.stream(((NumberColumn) column).values())
                        .mapToLong(value -> (long) value)
                        .toArray(),
                absent,
                0);
    }

    private static Column missing(String kind, int rows) {
        if (kind.equals(TEXT)) {
            return TextColumn.of(new String[rows]);
        }
        if (!kind.isEmpty() && Character.isDigit(kind.charAt(0))) {
            var all = new BitSet();
            all.set(0, rows);
            return IntegerColumn.of(new long[rows], all, Integer.parseInt(kind));
        }
        var values = new double[rows];
        Arrays.fill(values, Double.NaN);
        return NumberColumn.of(kind.isEmpty() ? ColumnType.NUMBER : ColumnType.valueOf(kind), values);
    }
}
