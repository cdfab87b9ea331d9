package tessera.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Strings, held as codes into this rank's own dictionary. A column of millions of identifiers therefore costs each rank
 * only its share. {@link Factor} gives codes and levels that all ranks agree on.
 */
public final class TextColumn implements Column {
    /** The code of a missing value. */
    public static final int MISSING = -1;

    /** Unicode code point order, which is also UTF-8 byte order and that of R in the C locale. */
    public static final Comparator<String> ORDER = TextColumn::compareCodePoints;

    private final int[] codes;
    private final List<String> dictionary;

    private TextColumn(int[] codes, List<String> dictionary) {
        this.codes = codes;
        this.dictionary = dictionary;
    }

    /** The given strings, of which null ones are missing. */
    public static TextColumn of(@Nullable String... values) {
        var dictionary = new Dictionary();
        var codes = new int[values.length];
        for (int row = 0; row < values.length; row++) {
            codes[row] = dictionary.code(values[row]);
        }
        return new TextColumn(codes, List.copyOf(dictionary.entries));
    }

    /**
     * Rows given as indices into {@code entries}, or as {@link #MISSING}. Entries may repeat, go unused or be null
     * (missing). The column takes over {@code codes} and renumbers them in place.
     */
    public static TextColumn ofCodes(int[] codes, List<? extends @Nullable String> entries) {
        var dictionary = new Dictionary();
        int unseen = MISSING - 1;
        var renumbered = new int[entries.size()];
        Arrays.fill(renumbered, unseen);
        for (int row = 0; row < codes.length; row++) {
            int code = codes[row];
            if (code != MISSING) {
                if (renumbered[code] == unseen) {
                    renumbered[code] = dictionary.code(entries.get(code));
                }
                codes[row] = renumbered[code];
            }
        }
        return new TextColumn(codes, List.copyOf(dictionary.entries));
    }

    /** For each row, its index in {@link #dictionary} or {@link #MISSING}. The column's own array. */
    public int[] codes() {
        return codes;
    }

    /** The distinct values on this rank, in order of first appearance. */
    public List<String> dictionary() {
        return dictionary;
    }

    /** Applies a function once to each distinct value. Values that become equal merge. */
    public TextColumn map(UnaryOperator<String> function) {
        return ofCodes(codes.clone(), dictionary.stream().map(function).toList());
    }

    @Override
    public ColumnType type() {
        return ColumnType.TEXT;
    }

    @Override
    public int size() {
        return codes.length;
    }

    @Override
    public boolean isMissing(int row) {
        return codes[row] == MISSING;
    }

    @Override
    public @Nullable String text(int row) {
        return isMissing(row) ? null : dictionary.get(codes[row]);
    }

    @Override
    public TextColumn take(int[] rows) {
        var taken = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = codes[rows[i]];
        }
        return subset(taken);
    }

    @Override
    public TextColumn slice(int from, int to) {
        return subset(Arrays.copyOfRange(codes, from, to));
    }

    private TextColumn subset(int[] someCodes) {
        if (someCodes.length >= dictionary.size() / 8) {
            return ofCodes(someCodes, dictionary);
        }
        // Cutting a column into many small groups must not cost the whole dictionary each time.
        @Nullable String[] values = new String[someCodes.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = someCodes[i] == MISSING ? null : dictionary.get(someCodes[i]);
        }
        return of(values);
    }

    static TextColumn concat(List<? extends Column> parts, int size) {
        var codes = new int[size];
        var entries = new ArrayList<String>();
        int at = 0;
        for (Column column : parts) {
            var part = (TextColumn) column;
            int before = entries.size();
            for (int code : part.codes) {
                codes[at++] = code == MISSING ? MISSING : code + before;
            }
            entries.addAll(part.dictionary);
        }
        return ofCodes(codes, entries);
    }

    private static int compareCodePoints(String a, String b) {
        int shared = Math.min(a.length(), b.length());
        for (int i = 0; i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return Integer.compare(a.codePointAt(i), b.codePointAt(i));
            }
        }
        return Integer.compare(a.length(), b.length());
    }

    private static final class Dictionary {
        private final Map<String, Integer> codes = new HashMap<>();
        private final List<String> entries = new ArrayList<>();

        int code(@Nullable String value) {
            if (value == null) {
                return MISSING;
            }
            Integer known = codes.putIfAbsent(value, entries.size());
            if (known != null) {
                return known;
            }
            entries.add(value);
            return entries.size() - 1;
        }
    }
}
