package tessera.jobs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.csv.CsvFormat;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.Table;
import tessera.table.TextColumn;

/**
 * The tables that the runs of a command printed, joined into one. A column keeps the type that all pieces with a value
 * share. Otherwise it becomes text, and CSV is then typed as a whole, so no type depends on which run printed what.
 */
final class Pieces {
    private static final String NO_VALUES = "";
    private static final String TEXT = ColumnType.TEXT.name();

    private static final String NUMBER = ColumnType.NUMBER.name();
    private static final String UNPADDED_INTEGER = "0";
    private static final Predicate<String> DECIMAL =
            Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?").asMatchPredicate();

    private final Table input;
    private final Communicator world;
    private final List<Printed> pieces = new ArrayList<>();

    /** @param input what the command reads, on all ranks together */
    Pieces(Table input) {
        this.input = input;
        world = input.communicator();
    }

    /** Adds all of a run's output, or throws a {@link TesseraException} and adds none. The file must stay until the join. */
    void add(Path file) throws IOException {
        pieces.addAll(Printed.read(world.isolated(), file));
    }

    /** The pieces of all ranks in order, or empty if there are none. Collective. */
    Optional<Table> join() throws IOException {
        List<String> firstNames =
                pieces.isEmpty() ? List.of() : pieces.getFirst().table().names();
        Optional<List<String>> first = world.allgatherStrings(firstNames).stream()
                .filter(names -> !names.isEmpty())
                .findFirst();
        if (first.isEmpty()) {
            return Optional.empty();
        }
        List<String> names = first.get();
        world.agree(() -> pieces.forEach(piece -> requireNames(piece.table().names(), names)));
        Map<String, String> kinds = agreedKinds(names);
        List<String> textual =
                names.stream().filter(name -> TEXT.equals(kinds.get(name))).toList();
        var asText = new ArrayList<Table>();
        for (Printed piece : pieces) {
            asText.add(piece.asText(textual));
        }
        Table.Builder joined = Table.builder(world);
        kinds.forEach((name, kind) -> {
            var parts = new ArrayList<>(List.of(missing(kind, 0)));
            for (int k = 0; k < pieces.size(); k++) {
                parts.add(
                        kind.equals(TEXT)
                                ? asText.get(k).text(name)
                                : as(kind, pieces.get(k).table().column(name)));
            }
            joined.add(name, Column.concat(parts));
        });
        boolean untyped =
                world.any(pieces.stream().anyMatch(piece -> piece.csv().isPresent()));
        return Optional.of(untyped ? typedWithoutHeaders(joined.build()) : joined.build());
    }

    private Map<String, String> agreedKinds(List<String> names) {
        List<List<String>> all = world.allgatherStrings(names.stream()
                .map(name -> pieces.stream()
                        .map(piece -> kind(piece.table().column(name)))
                        .reduce(NO_VALUES, Pieces::common))
                .toList());
        var kinds = new LinkedHashMap<String, String>();
        for (int j = 0; j < names.size(); j++) {
            int column = j;
            String kind = all.stream().map(theirs -> theirs.get(column)).reduce(NO_VALUES, Pieces::common);
            boolean loses = kind.equals(UNPADDED_INTEGER)
                    && !world.all(pieces.stream()
                            .allMatch(piece -> isWhole(piece.table().columns().get(column))));
            kinds.put(names.get(j), loses ? TEXT : kind);
        }
        return kinds;
    }

    /**
     * A command that prints a table for each group repeats its header. Such a row stays if it may be data: in a lone column
     * of text, among nothing but numbers, and if the command was given a row with the same words.
     */
    private Table typedWithoutHeaders(Table table) {
        List<String> names = table.names();
        List<String> words = names.stream()
                .filter(name -> table.column(name).type() == ColumnType.TEXT)
                .toList();
        var repeats = new BitSet();
        repeats.set(0, table.localRowCount());
        names.forEach(name -> keepRowsThatSpell(name, table.column(name), repeats));
        if (words.isEmpty() || !world.any(!repeats.isEmpty()) || (names.size() > 1 && world.any(inputHolds(words)))) {
            return typed(table);
        }
        long first = table.firstRow();
        Table rest = typed(table.filter(row -> !repeats.get((int) (row.index() - first))));
        return names.size() == 1 && rest.columns().getFirst().type() == ColumnType.TEXT ? table : rest;
    }

    /** A name such as 2020 or 0.50 is read as a number where it recurs above numbers. */
    private static void keepRowsThatSpell(String name, Column column, BitSet rows) {
        double number = DECIMAL.test(name) ? Double.parseDouble(name) : Double.NaN;
        for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
            rows.set(
                    row,
                    column instanceof NumberColumn numbers
                            ? numbers.values()[row] == number
                            : name.equals(column.text(row)));
        }
    }

    private boolean inputHolds(List<String> words) {
        List<Column> texts = input.columns().stream()
                .filter(column -> column.type() == ColumnType.TEXT)
                .toList();
        return IntStream.range(0, input.localRowCount())
                .anyMatch(row -> words.stream()
                        .allMatch(word -> texts.stream().anyMatch(column -> word.equals(column.text(row)))));
    }

    private static void requireNames(List<String> names, List<String> expected) {
        if (!names.equals(expected)) {
            throw new TesseraException("The command printed the columns " + expected + " for some groups and " + names
                    + " for others. Its output must start with the same header line every time.");
        }
    }

    private Table typed(Table text) {
        Table.Builder table = Table.builder(world);
        for (String name : text.names()) {
            Column column;
            try {
                column = text.column(name).type() == ColumnType.TEXT ? CsvFormat.typed(text, name) : text.column(name);
            } catch (TesseraException _) {
                column = text.column(name); // dates that read two ways stay as they were printed
            }
            table.add(name, column);
        }
        return table.build();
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
