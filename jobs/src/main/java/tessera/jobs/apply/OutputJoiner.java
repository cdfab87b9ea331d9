package tessera.jobs.apply;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.table.Column;
import tessera.table.Groups;
import tessera.table.Table;

/** Joins the outputs of all runs into one table. CSV is typed as a whole, so no type depends on which run printed what. */
final class OutputJoiner {
    private OutputJoiner() {}

    /** The outputs of all ranks in order, or empty if there are none. Collective. */
    static Optional<Table> join(Groups groups, List<CommandOutput> outputs) {
        Communicator world = groups.table().communicator();
        List<String> firstNames =
                outputs.isEmpty() ? List.of() : outputs.getFirst().table().names();
        Optional<List<String>> names = world.allgatherStrings(firstNames).stream()
                .filter(theirs -> !theirs.isEmpty())
                .findFirst();
        if (names.isEmpty()) {
            return Optional.empty();
        }
        world.agree(() -> outputs.forEach(output -> requireNames(output.table().names(), names.get())));
        Table joined = ColumnUnion.of(world, outputs, names.get());
        boolean isCsv =
                world.any(outputs.stream().anyMatch(output -> output.csv().isPresent()));
        return Optional.of(isCsv ? finishCsv(joined, groups.keys(), outputs) : joined);
    }

    private static void requireNames(List<String> names, List<String> expected) {
        if (!names.equals(expected)) {
            throw new TesseraException("The command printed the columns " + expected + " for some groups and " + names
                    + " for others. Its output must start with the same header line every time.");
        }
    }

    /** Drops repeated headers, puts row names in front if they are worth keeping, and types the text. */
    private static Table finishCsv(Table joined, List<String> keys, List<CommandOutput> outputs) {
        Communicator world = joined.communicator();
        var runs = new ArrayList<JoinedOutput>();
        int firstRow = 0;
        for (CommandOutput output : outputs) {
            if (output.csv().isPresent()) {
                runs.add(new JoinedOutput(output, firstRow));
            }
            firstRow += output.table().localRowCount();
        }
        BitSet headers = RepeatedHeaders.in(joined, runs);
        int[] rows = IntStream.range(0, headers.isEmpty() ? 0 : joined.localRowCount())
                .filter(row -> !headers.get(row))
                .toArray();
        UnaryOperator<Column> withoutHeaders = column -> headers.isEmpty() ? column : column.take(rows);

        Table.Builder table = Table.builder(world);
        var rowNames = new RowNames(joined, keys, runs, headers);
        rowNames.columnName().ifPresent(name -> {
            Column column = withoutHeaders.apply(rowNames.column());
            table.add(name, keys.contains(name) ? CsvTypes.of(world, column) : column);
        });
        for (String name : joined.names()) {
            table.add(name, CsvTypes.of(world, withoutHeaders.apply(joined.column(name))));
        }
        return table.build();
    }
}
