package tessera.glm.design;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import tessera.glm.design.Value.Labels;
import tessera.glm.formula.Expression;
import tessera.table.Table;

/** Turns text into codes of shared levels, over the complete rows of a table. Its methods are collective. */
final class FactorReader {
    private static final int UNSEEN = -1;

    private final Table table;
    private final BitSet incomplete;
    private final List<String> notes;

    FactorReader(Table table, BitSet incomplete, List<String> notes) {
        this.table = table;
        this.incomplete = incomplete;
        this.notes = notes;
    }

    /** The levels that complete rows have, in order. */
    List<String> learn(Expression source, Labels labels) {
        if (!labels.asIs()) {
            TextChecks.checkNumbers(table, source, labels.text()).ifPresent(notes::add);
        }
        List<String> used = labels.text().dictionary();
        if (!incomplete.isEmpty()) {
            int[] complete = IntStream.range(0, table.localRowCount())
                    .filter(row -> !incomplete.get(row))
                    .toArray();
            used = labels.text().take(complete).dictionary();
        }
        List<String> levels = Factors.levels(table.communicator(), used, labels.order(), source);
        if (!labels.asIs()) {
            TextChecks.checkSpellings(source, levels);
        }
        return levels;
    }

    /** Each row's index among the levels; 0 in an incomplete row. Any other value is an error. */
    int[] codes(Expression source, Labels labels, List<String> levels) {
        var indices = new HashMap<String, Integer>();
        levels.forEach(level -> indices.put(level, indices.size()));
        List<String> dictionary = labels.text().dictionary();
        var byEntry = new int[dictionary.size()];
        for (int entry = 0; entry < byEntry.length; entry++) {
            byEntry[entry] = indices.getOrDefault(dictionary.get(entry), UNSEEN);
            if (byEntry[entry] == UNSEEN && labels.order().equals(Factors.NUMERIC_ORDER)) {
                byEntry[entry] = sameNumber(dictionary.get(entry), levels);
            }
        }
        int[] entries = labels.text().codes();
        var codes = new int[entries.length];
        for (int row = 0; row < codes.length; row++) {
            codes[row] = incomplete.get(row) ? 0 : byEntry[entries[row]];
        }
        RowCheck.refuse(
                table,
                row -> codes[row] == UNSEEN,
                row -> source + " has the level '" + labels.excerpt(row) + "' in " + RowCheck.place(table, row)
                        + ", which the model has not seen. Its levels are: " + Factors.list(levels) + ".");
        return codes;
    }

    /** The one level that is this number in another spelling, as 007 is 7. Long identifiers must match exactly. */
    private static int sameNumber(String value, List<String> levels) {
        double number = Factors.parse(value);
        int[] equal = IntStream.range(0, Math.abs(number) < 1e15 ? levels.size() : 0)
                .filter(level -> Factors.parse(levels.get(level)) == number)
                .toArray();
        return equal.length == 1 ? equal[0] : UNSEEN;
    }
}
