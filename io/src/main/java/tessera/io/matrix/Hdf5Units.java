package tessera.io.matrix;

import io.jhdf.api.Dataset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tessera.comm.TesseraException;
import tessera.io.Input;
import tessera.table.Table;
import tessera.table.text.Excerpt;

/**
 * Keeps files from being stacked if they give a column different {@code units}. Times are the usual case: each month's
 * file counts the days since its own first day.
 */
final class Hdf5Units {
    /** As the name of a column: all columns of a matrix. */
    static final String EVERY_COLUMN = "";

    /** The first file in which this rank saw each pair of a column and its units. */
    private final Map<List<String>, String> files = new LinkedHashMap<>();

    void note(Input file, String column, Dataset dataset) {
        String units = CfAttributes.text(dataset, "units").strip();
        if (!units.isEmpty()) {
            files.putIfAbsent(List.of(column, units), file.name());
        }
    }

    /** Throws if the files disagree on a column of the table that was read from them. Collective. */
    void requireSame(Table table) {
        List<String> mine = files.entrySet().stream()
                .filter(seen -> seen.getKey().getFirst().equals(EVERY_COLUMN)
                        || table.names().contains(seen.getKey().getFirst()))
                .flatMap(seen -> Stream.concat(seen.getKey().stream(), Stream.of(seen.getValue())))
                .toList();
        var firsts = new HashMap<String, Use>();
        for (List<String> triples : table.communicator().allgatherStrings(mine)) {
            for (int k = 0; k < triples.size(); k += 3) {
                String column = triples.get(k);
                var use = new Use(triples.get(k + 1), triples.get(k + 2));
                Use first = firsts.computeIfAbsent(column, _ -> use);
                if (!first.units.equals(use.units)) {
                    throw new TesseraException(
                            (column.equals(EVERY_COLUMN) ? "The matrix" : "Column '" + Excerpt.of(column) + "'")
                                    + " has the units " + first + " but " + use
                                    + ". Give the files the same units, or read them one at a time.");
                }
            }
        }
    }

    private record Use(String units, String file) {
        @Override
        public String toString() {
            return "'" + Excerpt.of(units) + "' in " + file;
        }
    }
}
