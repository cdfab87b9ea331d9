package tessera.io.binary;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.Table;

/** The tables of {@code write_tables.py} as they should be read, and one of ours with every type. */
public final class SampleTables {
    private static final double NAN = Double.NaN;

    private SampleTables() {}

    /** Columns as {@link Formats#content} gives them, from lines of a name, a type and values, separated by bars. */
    public static Map<String, List<String>> columns(String text) {
        var columns = new LinkedHashMap<String, List<String>>();
        text.lines()
                .map(line -> List.of(line.split(" \\| ", -1)))
                .forEach(words -> columns.put(words.getFirst(), words.subList(1, words.size())));
        return columns;
    }

    public static Map<String, List<String>> typed() {
        return columns("""
                x | number | 1.5 | <NA> | -0.25 | 1.0e300 | 0.1
                n | number | 1 | 2 | <NA> | -4 | 5
                id | integer | 9007199254740993 | 1 | <NA> | -9007199254740995 | 4
                ok | logical | TRUE | FALSE | <NA> | TRUE | FALSE
                site | text | café | <NA> | a name too long to be inline | café | NA
                price | number | 19.99 | -0.07 | <NA> | 1234567.89 | 0
                total | number | -1.2345678901234567e19 | <NA> | 0.1 | 3 | 4
                day | date | 2024-02-29 | 1969-12-31 | <NA> | 1970-01-01 | 2100-01-01
                at | date-time | 2024-02-29 12:30:01.25 | <NA> | 1969-12-31 23:59:59 | 2001-09-09 01:46:40.000001 | 1970-01-01 00:00:00
                """);
    }

    /** Without the list and the map. */
    public static Map<String, List<String>> rare() {
        return columns("""
                single | number | 0.5 | <NA> | -2
                half | number | 0.5 | <NA> | -2
                byte | number | 255 | 0 | <NA>
                word | number | 4294967295 | 0 | <NA>
                hash | text | 18446744073709551615 | 7 | <NA>
                nothing | number | <NA> | <NA> | <NA>
                clock | time | 01:02:03.5 | <NA> | 00:00:00
                wait | time | 24:00:01.5 | <NA> | -00:00:01
                nanos | date-time | 2023-11-14 22:13:20.25 | <NA> | 1969-12-31 23:59:59
                point.u | number | 1 | <NA> | <NA>
                point.v | text | a | <NA> | c
                grade | number | 2.5 | <NA> | 2.5
                """);
    }

    public static Map<String, List<String>> pandas() {
        return columns("y | number | 1 | <NA> | 3\nlevel | text levels a, b | b | a | <NA>");
    }

    public static Map<String, List<String>> lengthy() {
        return Map.of(
                "i", rows("number", i -> Integer.toString(i / 3 % 97)),
                "x", rows("number", i -> i % 11 == 0 ? "<NA>" : NumberColumn.format(ColumnType.NUMBER, (i % 89) / 4.0)),
                "site", rows("text", i -> i % 13 == 0 ? "<NA>" : "the site numbered " + i % 7));
    }

    private static List<String> rows(String type, IntFunction<String> value) {
        return Stream.concat(Stream.of(type), IntStream.range(0, 20_000).mapToObj(value))
                .toList();
    }

    /** Five rows, so that some of seven ranks have none. Collective. */
    public static Table everyType(Communicator world) {
        var third = new BitSet();
        third.set(2);
        return Table.builder(world)
                .numbers("a.b c", -0.0, NAN, Double.MIN_VALUE, Double.NEGATIVE_INFINITY, 0.1 + 0.2)
                .add("id", IntegerColumn.of(new long[] {1, 2, 3, Long.MIN_VALUE, Long.MAX_VALUE}, third, 0))
                .add("zip", IntegerColumn.of(new long[] {12345, 99999, 0, 501, 10001}, third, 5))
                .add("ok", NumberColumn.of(ColumnType.LOGICAL, new double[] {1, 0, NAN, 0, 1}))
                .text("größe", "=1+1", null, "", "\uD83D\uDE00\n", "=1+1")
                .add("day", NumberColumn.of(ColumnType.DATE, new double[] {-719_162, 0, NAN, 19_782, 1}))
                .add("at", NumberColumn.of(ColumnType.DATE_TIME, new double[] {-1.5, 1.7e9 + 0.123456, NAN, 0, 1e11}))
                .add("fine", NumberColumn.of(ColumnType.DATE_TIME, new double[] {1, 2, NAN, 3, Math.nextUp(1.7e9)}))
                .add("clock", NumberColumn.of(ColumnType.TIME, new double[] {0, 86_399.5, NAN, 1, 2}))
                .numbers("absent", NAN, NAN, NAN, NAN, NAN)
                .deal();
    }
}
