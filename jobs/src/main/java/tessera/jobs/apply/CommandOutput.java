package tessera.jobs.apply;

import java.util.List;
import java.util.Optional;
import tessera.table.ColumnType;
import tessera.table.Table;
import tessera.table.TextColumn;

/**
 * A table that a run printed, on one rank: all of its CSV, or one Arrow batch.
 *
 * @param table if it was CSV, its columns are plain numbers or else text that is not yet typed
 * @param rowNames a first column that had no name
 */
record CommandOutput(GroupRange input, Table table, Optional<TextColumn> rowNames, Optional<CsvOutput> csv) {
    /** At least the named columns, as the text that was printed. */
    Table asText(List<String> names) {
        boolean isText = names.stream().allMatch(name -> table.column(name).type() == ColumnType.TEXT);
        return csv.isEmpty() || isText ? table : csv.get().readAsText(table.communicator(), names);
    }
}
