package tessera.io.csv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tessera.comm.Communicator;
import tessera.io.Input;
import tessera.io.Output;
import tessera.io.ReadOptions;
import tessera.io.TableFormat;
import tessera.io.WriteOptions;
import tessera.table.Column;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;

/** Delimited text, plain or in gzip. Use it through {@link tessera.io.Tables}. */
public final class CsvFormat implements TableFormat {
    @Override
    public List<String> extensions() {
        return List.of("csv", "tsv", "txt", "csv.gz", "tsv.gz", "txt.gz");
    }

    @Override
    public Table read(Communicator world, List<Input> files, ReadOptions options) {
        return CsvReader.read(world, files, options, true);
    }

    /**
     * Reads one part of a table whose types must come from all parts: columns of plain numbers as numbers, and the others
     * as text for {@link #typed}. Collective.
     */
    public static Table readUntyped(Communicator world, Path file, ReadOptions options) throws IOException {
        return CsvReader.read(world, List.of(new Input(file, Files.size(file))), options, false);
    }

    /** Types a column of text as one of a CSV file with decimal points, or throws if it is ambiguous. Collective. */
    public static Column typed(Table table, String name) {
        TextColumn text = table.text(name);
        var fields = Pieces.of(new Fields(text.codes(), Spellings.of(text.dictionary())), text.size());
        return new ColumnTyper(table.communicator(), name, fields, table.origins(), ReadOptions.DEFAULTS)
                .typed(new DecimalMark('.', true, ','))
                .get(0);
    }

    @Override
    public void write(Table table, Output output, WriteOptions options) {
        CsvWriter.write(table, output, options);
    }
}
