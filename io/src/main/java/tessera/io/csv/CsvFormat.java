package tessera.io.csv;

import java.util.List;
import tessera.comm.Communicator;
import tessera.io.Input;
import tessera.io.Output;
import tessera.io.ReadOptions;
import tessera.io.TableFormat;
import tessera.io.WriteOptions;
import tessera.table.Table;

/** Delimited text, plain or in gzip. Use it through {@link tessera.io.Tables}. */
public final class CsvFormat implements TableFormat {
    @Override
    public List<String> extensions() {
        return List.of("csv", "tsv", "txt", "csv.gz", "tsv.gz", "txt.gz");
    }

    @Override
    public Table read(Communicator world, List<Input> files, ReadOptions options) {
        return CsvReader.read(world, files, options);
    }

    @Override
    public void write(Table table, Output output, WriteOptions options) {
        CsvWriter.write(table, output, options);
    }
}
