package tessera.table;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The levels that a {@link TextColumn} is declared to have, in their order, whether or not a row has them: those of an R
 * factor, a pandas category or an Arrow dictionary. Immutable, and replicated in a table.
 */
public final class Categories {
    private static final long FNV_PRIME = 0x100000001b3L;

    private final List<String> levels;
    private final boolean ordered;
    private final ColumnType valueType;
    private final Map<String, Integer> positions;
    private final long fingerprint;

    Categories(List<String> given, boolean ordered, ColumnType valueType) {
        this.ordered = ordered;
        this.valueType = valueType;
        positions = HashMap.newHashMap(given.size());
        levels = given.stream()
                .filter(level -> positions.putIfAbsent(level, positions.size()) == null)
                .toList();
        long hash = 2L * valueType.name().hashCode() + (ordered ? 1 : 2);
        for (String level : levels) {
            for (int i = 0; i < level.length(); i++) {
                hash = (hash ^ level.charAt(i)) * FNV_PRIME;
            }
            hash = ~hash * FNV_PRIME;
        }
        fingerprint = hash;
    }

    /** Levels of text, with no ranking among them. */
    public static Categories of(String... levels) {
        return of(List.of(levels), false, ColumnType.TEXT);
    }

    /**
     * Levels in the given order. One that is given twice keeps its first place.
     *
     * @param valueType text, or the type of the numbers, integers or logical values whose {@link Column#text} the levels are
     */
    public static Categories of(List<String> levels, boolean ordered, ColumnType valueType) {
        if (valueType.isTemporal()) {
            throw new IllegalArgumentException("A " + valueType + " cannot be a level, but its text can.");
        }
        return new Categories(levels, ordered, valueType);
    }

    /**
     * The levels of all parts, in order of first appearance. Ordered parts give an ordered result only if one of them ranks
     * all levels, in an order that no other contradicts. Levels of different types become text.
     */
    public static Categories union(List<Categories> parts) {
        Categories longest = Collections.max(parts, Comparator.comparingInt(part -> part.levels.size()));
        List<Categories> others = parts.stream()
                .filter(part -> !part.levels.isEmpty() && !part.equals(longest))
                .toList();
        boolean sameType = others.stream().allMatch(part -> part.valueType == longest.valueType);
        if (sameType && others.stream().allMatch(longest::ranks)) {
            return longest;
        }
        var all = new LinkedHashSet<String>();
        parts.forEach(part -> all.addAll(part.levels));
        return new Categories(List.copyOf(all), false, sameType ? longest.valueType : ColumnType.TEXT);
    }

    private boolean ranks(Categories part) {
        int[] places = part.levels.stream().mapToInt(this::indexOf).toArray();
        return ordered
                && part.ordered
                && places[0] >= 0
                && IntStream.range(1, places.length).allMatch(k -> places[k - 1] < places[k]);
    }

    public List<String> levels() {
        return levels;
    }

    /** Whether the order is a ranking, as in R's {@code ordered}. Every factor keeps its order, ranked or not. */
    public boolean isOrdered() {
        return ordered;
    }

    /** What the levels are the text of: text itself, numbers, integers or logical values. */
    public ColumnType valueType() {
        return valueType;
    }

    /** The position of a level, or −1 if there is none of that name. */
    public int indexOf(String level) {
        return positions.getOrDefault(level, -1);
    }

    /** The levels as a column of their {@link #valueType}. */
    public Column values() {
        return switch (valueType) {
            case INTEGER ->
                IntegerColumn.of(levels.stream().mapToLong(Long::parseLong).toArray());
            case NUMBER, LOGICAL ->
                NumberColumn.of(
                        valueType,
                        levels.stream().mapToDouble(Categories::number).toArray());
            default -> TextColumn.of(levels.toArray(String[]::new));
        };
    }

    private static double number(String level) {
        return switch (level) {
            case "TRUE" -> 1;
            case "FALSE" -> 0;
            default -> Double.parseDouble(level.replace("Inf", "Infinity"));
        };
    }

    /** The same levels, ascending: numbers by value, and text by code point. */
    public Categories sorted() {
        Comparator<String> order = switch (valueType) {
            case TEXT -> TextColumn.ORDER;
            case INTEGER -> Comparator.comparingLong(Long::parseLong);
            default -> Comparator.comparingDouble(Categories::number);
        };
        return new Categories(levels.stream().sorted(order).toList(), ordered, valueType);
    }

    Categories without(Predicate<String> dropped) {
        return new Categories(levels.stream().filter(dropped.negate()).toList(), ordered, valueType);
    }

    /** A 64-bit hash, by which ranks see that they have the same levels without sending them. */
    long fingerprint() {
        return fingerprint;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Categories that
                        && ordered == that.ordered
                        && valueType == that.valueType
                        && levels.equals(that.levels));
    }

    @Override
    public int hashCode() {
        return Long.hashCode(fingerprint);
    }

    /** Such as {@code low < high} if ordered, and {@code east, west} if not. */
    @Override
    public String toString() {
        return String.join(ordered ? " < " : ", ", levels);
    }
}
