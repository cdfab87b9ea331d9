package tessera.launch.jobs;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.io.arrow.ArrowStreamReader;
import tessera.io.csv.CsvFormat;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.Table;
import tessera.table.TextColumn;

/**
 * The tables that the runs of a command printed, joined into one. CSV stays text until it is joined, so that its types
 * do not depend on which run printed what. Arrow columns keep the type that all pieces with a value share, or become text.
 */
final class Pieces {
    private static final byte[] ARROW_START = {-1, -1, -1, -1};

    /** Nothing is guessed, since a guess could differ from piece to piece. */
    private static final ReadOptions CSV = ReadOptions.DEFAULTS
            .withFormat("csv")
            .withSeparator(',')
            .withDecimal('.')
            .withHeaderLine(1)
            .withKeepOddRows();

    private static final String NO_VALUES = "";
    private static final String TEXT = ColumnType.TEXT.name();

    private final Communicator world;
    private final List<Table> pieces = new ArrayList<>();
    private boolean untyped;

    Pieces(Communicator world) {
        this.world = world;
    }

    /** Adds all of a run's output, or throws a {@link TesseraException} and adds none. No output is no rows. */
    void add(Path file) throws IOException {
        if (Files.size(file) == 0) {
            return;
        }
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            in.mark(ARROW_START.length);
            boolean arrow = Arrays.equals(in.readNBytes(ARROW_START.length), ARROW_START);
            in.reset();
            pieces.addAll(arrow ? batches(in) : List.of(asText(file)));
            untyped |= !arrow;
        } catch (TesseraException e) {
            throw new TesseraException(
                    String.valueOf(e.getMessage()).replace(file.toString(), "the command's output"), e);
        }
    }

    private Table asText(Path file) {
        var names = new ArrayList<String>();
        var _ = Tables.read(world.isolated(), file, CSV.withColumns(all -> {
            names.addAll(all);
            return List.of();
        }));
        return Tables.read(world.isolated(), file, CSV.withText(names));
    }

    private List<Table> batches(InputStream in) {
        var reader = new ArrowStreamReader(in, "the command's output");
        var batches = new ArrayList<Table>();
        for (Optional<List<Column>> batch = reader.next(); batch.isPresent(); batch = reader.next()) {
            Table.Builder table = Table.builder(world.isolated());
            for (int j = 0; j < reader.names().size(); j++) {
                table.add(reader.names().get(j), batch.get().get(j));
            }
            batches.add(table.build());
        }
        return batches;
    }

    /** The pieces of all ranks in order, or empty if there are none. Collective. */
    Optional<Table> join() {
        Optional<List<String>> first =
                world
                        .allgatherStrings(
                                pieces.isEmpty() ? List.of() : pieces.getFirst().names())
                        .stream()
                        .filter(names -> !names.isEmpty())
                        .findFirst();
        if (first.isEmpty()) {
            return Optional.empty();
        }
        List<String> names = first.get();
        world.agree(() -> pieces.forEach(piece -> requireNames(piece.names(), names)));
        List<String> mine = names.stream()
                .map(name ->
                        pieces.stream().map(piece -> kind(piece.column(name))).reduce(NO_VALUES, Pieces::common))
                .toList();
        List<List<String>> all = world.allgatherStrings(mine);
        List<String> kinds = IntStream.range(0, names.size())
                .mapToObj(j -> all.stream().map(theirs -> theirs.get(j)).reduce(NO_VALUES, Pieces::common))
                .toList();

        Table.Builder joined = Table.builder(world);
        for (int j = 0; j < names.size(); j++) {
            String kind = kinds.get(j);
            var parts = new ArrayList<>(List.of(missing(kind, 0)));
            for (Table table : pieces) {
                Column column = kind.equals(TEXT)
                        ? table.text(names.get(j))
                        : table.columns().get(j);
                parts.add(kind(column).equals(NO_VALUES) ? missing(kind, column.size()) : column);
            }
            joined.add(names.get(j), Column.concat(parts));
        }
        return Optional.of(world.any(untyped) ? typed(joined.build()) : joined.build());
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
                column = CsvFormat.typed(text, name);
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
        return a.equals(NO_VALUES) ? b : b.equals(NO_VALUES) || a.equals(b) ? a : TEXT;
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
