package tessera.table;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.comm.farm.Failure;

/** A group's rows, and why it failed if it did. With no columns it has no rows and fits any other. */
record Outcome(List<String> names, List<Column> columns, Optional<Failure> failure) {
    byte[] pack() {
        return Packing.pack(Stream.concat(
                        Stream.of(text(names), text(failure.map(Failure::encode).orElse(List.of()))), columns.stream())
                .toList());
    }

    static Outcome unpack(byte[] bytes) {
        List<Column> parts = Packing.unpack(bytes);
        return new Outcome(
                strings(parts.get(0)),
                parts.subList(2, parts.size()),
                Optional.of(strings(parts.get(1)))
                        .filter(words -> !words.isEmpty())
                        .map(Failure::decode));
    }

    static Outcome failed(Failure failure) {
        return new Outcome(List.of(), List.of(), Optional.of(failure));
    }

    Outcome withoutRows() {
        return new Outcome(
                names, columns.stream().map(column -> column.slice(0, 0)).toList(), Optional.empty());
    }

    boolean fits(Outcome other) {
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
