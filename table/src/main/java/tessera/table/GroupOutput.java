package tessera.table;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.comm.farm.Failure;

/** The rows that a function returned for one group, and why it failed if it did. It may have no columns, and then no rows. */
record GroupOutput(List<String> names, List<Column> columns, Optional<Failure> failure) {
    byte[] pack(Packing packing) {
        return packing.pack(Stream.concat(
                        Stream.of(text(names), text(failure.map(Failure::encode).orElse(List.of()))), columns.stream())
                .toList());
    }

    static GroupOutput unpack(byte[] bytes, Packing packing) {
        List<Column> parts = packing.unpack(bytes);
        return new GroupOutput(
                strings(parts.get(0)),
                parts.subList(2, parts.size()),
                Optional.of(strings(parts.get(1)))
                        .filter(words -> !words.isEmpty())
                        .map(Failure::decode));
    }

    static GroupOutput failed(Failure failure) {
        return new GroupOutput(List.of(), List.of(), Optional.of(failure));
    }

    GroupOutput withoutRows() {
        return new GroupOutput(
                names, columns.stream().map(column -> column.slice(0, 0)).toList(), Optional.empty());
    }

    boolean hasColumnsOf(GroupOutput other) {
        boolean fits = names.equals(other.names);
        for (int j = 0; fits && j < columns.size(); j++) {
            fits = columns.get(j).type() == other.columns.get(j).type()
                    && width(columns.get(j)) == width(other.columns.get(j));
        }
        return fits;
    }

    int rowCount() {
        return columns.isEmpty() ? 0 : columns.getFirst().size();
    }

    List<String> headings() {
        return IntStream.range(0, names.size())
                .mapToObj(j -> names.get(j) + " (" + kind(columns.get(j)) + ")")
                .toList();
    }

    private static String kind(Column column) {
        return width(column) > 0 ? width(column) + "-digit code" : column.type().toString();
    }

    private static int width(Column column) {
        return column instanceof IntegerColumn integers ? integers.width() : 0;
    }

    private static Column text(List<String> values) {
        return TextColumn.of(values.toArray(String[]::new));
    }

    private static List<String> strings(Column column) {
        return IntStream.range(0, column.size())
                .mapToObj(row -> Objects.requireNonNull(column.text(row)))
                .toList();
    }
}
