package tessera.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.table.text.DistinctStrings;
import tessera.table.text.Excerpt;

/**
 * Strings, held as codes into this rank's own dictionary. A column of millions of identifiers therefore costs each rank
 * only its share. {@link Factor} gives codes and levels that all ranks agree on.
 *
 * <p>A column with {@link Categories} is a factor. It keeps them through every operation on rows, and their order replaces
 * code point order wherever its values are sorted.
 */
public final class TextColumn implements Column {
    /** The code of a missing value. */
    public static final int MISSING = -1;

    /** Unicode code point order, which is also UTF-8 byte order and that of R in the C locale. */
    public static final Comparator<String> ORDER = DistinctStrings.ORDER;

    private final int[] codes;
    private final List<String> dictionary;
    private final @Nullable Categories categories;

    private TextColumn(int[] codes, List<String> dictionary, @Nullable Categories categories) {
        this.categories = categories;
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
        return new TextColumn(codes, List.copyOf(dictionary.entries), null);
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
        return new TextColumn(codes, List.copyOf(dictionary.entries), null);
    }

    /** The {@link Column#text text} of any column. A text column is returned as it is. */
    public static TextColumn from(Column column) {
        if (column instanceof TextColumn text) {
            return text;
        }
        RowSets equal = new RowSets(column.size()).splitBy(column);
        var entries = new ArrayList<@Nullable String>();
        for (int set = 0; set < equal.count(); set++) {
            entries.add(column.text(equal.firstRow(set)));
        }
        return ofCodes(equal.setOfRow(), entries);
    }

    /** For each row, its index in {@link #dictionary} or {@link #MISSING}. The column's own array. */
    public int[] codes() {
        return codes;
    }

    /** The distinct values on this rank, in order of first appearance. */
    public List<String> dictionary() {
        return dictionary;
    }

    /** The values of a column in pieces. Each piece gives its distinct ones, so that they may recur. */
    public static Stream<String> values(Pieces<TextColumn> column) {
        return column.stream().flatMap(piece -> piece.dictionary.stream());
    }

    /** Applies a function once to each distinct value. Values that become equal merge, and the result is no factor. */
    public TextColumn map(UnaryOperator<String> function) {
        return ofCodes(codes.clone(), dictionary.stream().map(function).toList());
    }

    /** With the values that pass a test missing. A factor loses them as levels too. */
    public TextColumn withMissing(Predicate<String> isMissing) {
        var entries = new ArrayList<@Nullable String>();
        dictionary.forEach(entry -> entries.add(isMissing.test(entry) ? null : entry));
        return ofCodes(codes.clone(), entries).declared(categories == null ? null : categories.without(isMissing));
    }

    /** As a factor with these levels. Throws on this rank alone if it has another value. */
    public TextColumn withCategories(Categories levels) {
        for (String value : dictionary) {
            if (levels.indexOf(value) < 0) {
                throw new TesseraException("'" + Excerpt.of(value) + "' is not among the levels "
                        + Excerpt.of(levels.toString()) + ". Add it to them, or make it missing.");
            }
        }
        return declared(levels);
    }

    /** As plain text, whose values sort by code point. */
    public TextColumn withoutCategories() {
        return declared(null);
    }

    private TextColumn declared(@Nullable Categories levels) {
        return new TextColumn(codes, dictionary, levels);
    }

    @Override
    public Optional<Categories> categories() {
        return Optional.ofNullable(categories);
    }

    /** For a factor whose levels are numbers or logical values, each row's value as a number. Otherwise empty. */
    public Optional<Column> levelValues() {
        if (categories == null || categories.valueType() == ColumnType.TEXT) {
            return Optional.empty();
        }
        Column values = new Categories(dictionary, false, categories.valueType()).values();
        Column missing = values instanceof IntegerColumn
                ? IntegerColumn.of(new long[1], BitSet.valueOf(new long[] {1}), 0)
                : NumberColumn.of(values.type(), new double[] {Double.NaN});
        return Optional.of(Column.concat(List.of(missing, values))
                .take(Arrays.stream(codes).map(code -> code - MISSING).toArray()));
    }

    /** Whether it has values but no declared levels. A column with no values at all can join a factor. */
    boolean isPlainText() {
        return categories == null && !dictionary.isEmpty();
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
        return subset(taken).declared(categories);
    }

    @Override
    public TextColumn slice(int from, int to) {
        return subset(Arrays.copyOfRange(codes, from, to)).declared(categories);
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
        var levels = new LinkedHashSet<Categories>();
        boolean plain = false;
        int at = 0;
        for (Column column : parts) {
            var part = (TextColumn) column;
            int before = entries.size();
            for (int code : part.codes) {
                codes[at++] = code == MISSING ? MISSING : code + before;
            }
            entries.addAll(part.dictionary);
            part.categories().ifPresent(levels::add);
            plain |= part.isPlainText();
        }
        return ofCodes(codes, entries)
                .declared(plain || levels.isEmpty() ? null : Categories.union(List.copyOf(levels)));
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
