package tessera.table;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.table.text.DistinctStrings;
import tessera.table.text.Utf8List;

/**
 * A text column coded by levels that all ranks share: its {@link Categories} if it has them, and otherwise the values that
 * occur on any rank, in code point order.
 */
public final class Factor {
    /** Levels are replicated, so the number that are gathered is limited. A {@link TextColumn} itself has no such limit. */
    public static final int MAX_LEVELS = 1_000_000;

    private final List<String> levels;
    private final int[] codes;

    private Factor(List<String> levels, int[] codes) {
        this.levels = levels;
        this.codes = codes;
    }

    /** Collective. {@code name} is what to call the column if it has too many values. */
    static Factor of(Communicator world, String name, TextColumn column) {
        Utf8List entries = Utf8List.of(column.dictionary());
        Optional<Categories> declared = column.categories();
        List<String> levels = declared.map(Categories::levels).orElseGet(() -> sortedValues(world, name, entries));
        // When they are sorted together, each entry ties with its level.
        int[] level = declared.isPresent()
                ? entries.stream().mapToInt(declared.get()::indexOf).toArray()
                : Utf8List.concat(List.of(entries, Utf8List.of(levels))).order().ranks();
        int[] codes = column.codes().clone();
        for (int row = 0; row < codes.length; row++) {
            codes[row] = codes[row] == TextColumn.MISSING ? TextColumn.MISSING : level[codes[row]];
        }
        return new Factor(levels, codes);
    }

    private static List<String> sortedValues(Communicator world, String name, List<String> mine) {
        if (world.any(mine.size() > MAX_LEVELS)) {
            throw tooMany(name);
        }
        List<String> values = DistinctStrings.sorted(world, mine, MAX_LEVELS + 1);
        if (values.size() > MAX_LEVELS) {
            throw tooMany(name);
        }
        return values;
    }

    private static TesseraException tooMany(String name) {
        return new TesseraException(String.format(
                Locale.ROOT,
                "'%s' has more than %,d distinct values, too many to serve as levels. If it is an identifier, leave it out.",
                name,
                MAX_LEVELS));
    }

    /** Replicated. */
    public List<String> levels() {
        return levels;
    }

    /** For each local row, its index in {@link #levels} or {@link TextColumn#MISSING}. */
    public int[] codes() {
        return codes;
    }
}
