package tessera.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.table.text.DistinctStrings;
import tessera.table.text.Excerpt;
import tessera.table.text.RadixOrder;
import tessera.table.text.Utf8List;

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

    /** Replaced by the dictionary once that is asked for. Threads that race to do so find the same. */
    private TextCoding coding;

    private final @Nullable Categories categories;

    TextColumn(TextCoding coding, @Nullable Categories categories) {
        this.coding = coding;
        this.categories = categories;
    }

    /** The given strings, of which null ones are missing. */
    public static TextColumn of(@Nullable String... values) {
        return of(values.length, row -> values[row]);
    }

    static TextColumn of(int rows, IntFunction<@Nullable String> values) {
        var dictionary = new Utf8List.Builder();
        var codes = new int[rows];
        for (int row = 0; row < rows; row++) {
            String value = values.apply(row);
            codes[row] = value == null ? MISSING : dictionary.code(value);
        }
        return new TextColumn(new TextCoding(codes, dictionary.build(), true), null);
    }

    /**
     * Rows given as indices into {@code entries}, or as {@link #MISSING}. Entries may repeat, go unused or be null
     * (missing). The column takes over {@code codes}, and may renumber them in place.
     */
    public static TextColumn ofCodes(int[] codes, List<? extends @Nullable String> entries) {
        if (entries instanceof Utf8List encoded) {
            return new TextColumn(new TextCoding(codes, encoded, false), null);
        }
        var dictionary = new Utf8List.Builder();
        int unseen = MISSING - 1;
        var renumbered = new int[entries.size()];
        Arrays.fill(renumbered, unseen);
        for (int row = 0; row < codes.length; row++) {
            int code = codes[row];
            if (code != MISSING) {
                if (renumbered[code] == unseen) {
                    String value = entries.get(code);
                    renumbered[code] = value == null ? MISSING : dictionary.code(value);
                }
                codes[row] = renumbered[code];
            }
        }
        return new TextColumn(new TextCoding(codes, dictionary.build(), true), null);
    }

    /** The {@link Column#text text} of any column. A text column is returned as it is. */
    public static TextColumn from(Column column) {
        if (column instanceof TextColumn text) {
            return text;
        }
        var equal = new RadixOrder(column.size());
        if (column instanceof NumberColumn numbers && !numbers.hasExtraNanos()) {
            equal.refine(row -> Double.doubleToLongBits(numbers.values()[row])); // 0 and −0 are one key, but two texts
        } else {
            KeyIndex.sortKeys(column).forEach(equal::refine);
        }
        if (column instanceof NumberColumn times
                && times.zones().showsOffsets()
                && times.zones().ids() != null) {
            equal.refine(times.zones().ids().sortKey());
        }
        int[] starts = equal.starts();
        var entries = new ArrayList<@Nullable String>();
        for (int tie = 0; tie < starts.length - 1; tie++) {
            entries.add(column.text(equal.items()[starts[tie]]));
        }
        return ofCodes(equal.ranks(), entries);
    }

    /** For each row, its index in {@link #dictionary} or {@link #MISSING}. The column's own array. */
    public int[] codes() {
        return dictionaryCoding().codes();
    }

    /** The distinct values on this rank, in order of first appearance. */
    public List<String> dictionary() {
        return dictionaryCoding().entries();
    }

    private TextCoding dictionaryCoding() {
        TextCoding known = coding;
        if (!known.isDictionary()) {
            known = known.toDictionary();
            coding = known;
        }
        return known;
    }

    TextCoding coding() {
        return coding;
    }

    /** A number for each row that orders it among the rows of this rank, with missing values last. */
    IntToLongFunction sortKey() {
        TextCoding rows = coding.trimmed();
        int[] places = categories == null
                ? rows.entries().order().ranks()
                : rows.entries().stream().mapToInt(categories::indexOf).toArray();
        int last = categories == null ? places.length : categories.levels().size();
        return row -> rows.codes()[row] == MISSING ? last : places[rows.codes()[row]];
    }

    /** The values of a column in pieces. Each piece gives its distinct ones, so that they may recur. */
    public static Stream<String> values(Pieces<TextColumn> column) {
        return column.stream().flatMap(piece -> piece.dictionary().stream());
    }

    /** Applies a function once to each distinct value. Values that become equal merge, and the result is no factor. */
    public TextColumn map(UnaryOperator<String> function) {
        return ofCodes(codes().clone(), dictionary().stream().map(function).toList());
    }

    /** With the values that pass a test missing. A factor loses them as levels too. */
    public TextColumn withMissing(Predicate<String> isMissing) {
        var entries = new ArrayList<@Nullable String>();
        dictionary().forEach(entry -> entries.add(isMissing.test(entry) ? null : entry));
        return ofCodes(codes().clone(), entries).declared(categories == null ? null : categories.without(isMissing));
    }

    /** As a factor with these levels. Throws on this rank alone if it has another value. */
    public TextColumn withCategories(Categories levels) {
        for (String value : dictionary()) {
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
        return new TextColumn(coding, levels);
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
        Column values = new Categories(dictionary(), false, categories.valueType()).values();
        Column missing = values instanceof IntegerColumn
                ? IntegerColumn.of(new long[1], BitSet.valueOf(new long[] {1}), 0)
                : NumberColumn.of(values.type(), new double[] {Double.NaN});
        return Optional.of(Column.concat(List.of(missing, values))
                .take(Arrays.stream(codes()).map(code -> code - MISSING).toArray()));
    }

    /** Whether it has values but no declared levels. A column with no values at all can join a factor. */
    boolean isPlainText() {
        return categories == null && Arrays.stream(coding.codes()).anyMatch(code -> code != MISSING);
    }

    @Override
    public ColumnType type() {
        return ColumnType.TEXT;
    }

    @Override
    public int size() {
        return coding.codes().length;
    }

    @Override
    public boolean isMissing(int row) {
        return coding.codes()[row] == MISSING;
    }

    @Override
    public @Nullable String text(int row) {
        TextCoding known = coding;
        return known.codes()[row] == MISSING ? null : known.entries().get(known.codes()[row]);
    }

    @Override
    public TextColumn take(int[] rows) {
        TextCoding known = coding;
        var taken = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = known.codes()[rows[i]];
        }
        return new TextColumn(TextCoding.subset(taken, known.entries()), categories);
    }

    @Override
    public TextColumn slice(int from, int to) {
        TextCoding known = coding;
        return new TextColumn(
                TextCoding.subset(Arrays.copyOfRange(known.codes(), from, to), known.entries()), categories);
    }

    static TextColumn concat(List<? extends Column> parts, int size) {
        var codings = new ArrayList<TextCoding>();
        var levels = new LinkedHashSet<Categories>();
        boolean plain = false;
        for (Column column : parts) {
            var part = (TextColumn) column;
            codings.add(part.coding);
            part.categories().ifPresent(levels::add);
            plain = plain || part.isPlainText();
        }
        return new TextColumn(
                TextCoding.concat(codings, size),
                plain || levels.isEmpty() ? null : Categories.union(List.copyOf(levels)));
    }
}
