package tessera.table;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;

/** A text column coded by levels that all ranks share: the values that occur on any rank, in code point order. */
public final class Factor {
    /** Levels are replicated, so their number is limited. A {@link TextColumn} itself has no such limit. */
    public static final int MAX_LEVELS = 1_000_000;

    private final List<String> levels;
    private final int[] codes;

    private Factor(List<String> levels, int[] codes) {
        this.levels = levels;
        this.codes = codes;
    }

    /**
     * Collective. To leave out levels that only some rows have, {@link TextColumn#take take} the other rows first.
     *
     * @param name what to call the column if it has more than {@link #MAX_LEVELS} values
     */
    public static Factor of(Communicator world, String name, TextColumn column) {
        List<String> dictionary = column.dictionary();
        if (world.any(dictionary.size() > MAX_LEVELS)) {
            throw tooMany(name);
        }
        List<String> levels = List.copyOf(Levels.first(world, dictionary, MAX_LEVELS + 1));
        if (levels.size() > MAX_LEVELS) {
            throw tooMany(name);
        }
        var level = new int[dictionary.size()];
        for (int code = 0; code < level.length; code++) {
            level[code] = Collections.binarySearch(levels, dictionary.get(code), TextColumn.ORDER);
        }
        int[] codes = column.codes().clone();
        for (int row = 0; row < codes.length; row++) {
            codes[row] = codes[row] == TextColumn.MISSING ? TextColumn.MISSING : level[codes[row]];
        }
        return new Factor(levels, codes);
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
