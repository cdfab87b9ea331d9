package tessera.glm.design;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.glm.design.Value.Labels;
import tessera.glm.design.Value.Numbers;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Expression.Constant;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.text.DistinctStrings;
import tessera.table.text.Excerpt;

/** How levels are found, named and ordered. */
final class Factors {
    /** One array holds the square of this, and no more. */
    static final int MOST_LEVELS = 46_000;

    static final Comparator<String> NUMERIC_ORDER =
            Comparator.comparingDouble(Factors::parse).thenComparing(TextColumn.ORDER);

    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");
    private static final int MOST_LISTED = 10;

    private Factors() {}

    /** Each distinct number as a level. Collective. */
    static Labels ofNumbers(Communicator world, Numbers numbers, Expression source) {
        Pieces<TextColumn> text = numbers.values().map(values -> label(numbers.type(), values));
        if (world.any(text.stream().anyMatch(piece -> piece.dictionary().size() > MOST_LEVELS))) {
            throw tooMany(source);
        }
        return new Labels(text, NUMERIC_ORDER, true);
    }

    /** It gives up after more than {@link #MOST_LEVELS}. */
    private static TextColumn label(ColumnType type, double[] values) {
        var codes = new int[values.length];
        var known = new HashMap<Double, Integer>();
        var labels = new ArrayList<String>();
        for (int row = 0; row < values.length && labels.size() <= MOST_LEVELS; row++) {
            Integer code = Double.isNaN(values[row]) ? Integer.valueOf(TextColumn.MISSING) : known.get(values[row]);
            if (code == null) {
                code = labels.size();
                known.put(values[row], code);
                labels.add(label(type, values[row]));
            }
            codes[row] = code;
        }
        return TextColumn.ofCodes(codes, labels);
    }

    /** A number as a level. Whole numbers are written out, as R does for the integers that it reads from a file. */
    static String label(ColumnType type, double value) {
        boolean whole = value == Math.rint(value) && Math.abs(value) <= 0x1p53;
        return switch (type) {
            case NUMBER, INTEGER -> whole ? Long.toString((long) value) : Constant.spell(value);
            default -> NumberColumn.format(type, value);
        };
    }

    /** The number that text spells, or NaN. */
    static double parse(String text) {
        return NUMBER.matcher(text.strip()).matches() ? Double.parseDouble(text) : Double.NaN;
    }

    /** Positions from 0 as R's codes from 1, with NaN where missing. */
    static Pieces<double[]> fromOne(Pieces<int[]> positions) {
        return positions.map(piece ->
                Numbers.each(piece.length, row -> piece[row] == TextColumn.MISSING ? Double.NaN : piece[row] + 1));
    }

    /** The numbers that the levels of a stored factor stand for, if they do. */
    static Optional<Pieces<double[]>> levelValues(Labels labels) {
        return levelValues(labels.text())
                .map(column -> column.map(values -> (values instanceof IntegerColumn integers
                                ? integers.toNumbers()
                                : (NumberColumn) values)
                        .values()));
    }

    private static Optional<Pieces<Column>> levelValues(Pieces<TextColumn> text) {
        return text.get(0)
                .categories()
                .filter(levels -> levels.valueType() != ColumnType.TEXT)
                .map(_ -> text.map(piece -> piece.levelValues().orElseThrow()));
    }

    /**
     * New rows as the fitted ones were typed. Where the model was fitted to numbers, a stored factor of numbers counts as
     * those numbers. Collective.
     */
    static Table asFitted(Table table, Encoding encoding) {
        Table typed = table;
        for (String name : encoding.terms().predictorColumns()) {
            if (!encoding.textColumns().contains(name) && table.type(name) == ColumnType.TEXT) {
                Optional<Pieces<Column>> values = levelValues(table.pieces(name).map(TextColumn::from));
                typed = values.isPresent() ? typed.with(table.resolve(name), values.get()) : typed;
            }
        }
        return typed;
    }

    /** The values that occur on any rank, in order. Collective. */
    static List<String> levels(Communicator world, Labels labels, Expression source) {
        return levels(world, labels.text(), labels.order(), source);
    }

    static List<String> levels(
            Communicator world, Pieces<TextColumn> text, Comparator<String> order, Expression source) {
        var mine = new HashSet<String>();
        for (int k = 0; k < text.count() && mine.size() <= MOST_LEVELS; k++) {
            List<String> values = text.get(k).dictionary();
            mine.addAll(values.subList(0, Math.min(values.size(), MOST_LEVELS + 1)));
        }
        var levels = new ArrayList<>(
                world.size() == 1 ? mine : DistinctStrings.first(world, mine.stream(), MOST_LEVELS + 1));
        if (levels.size() > MOST_LEVELS) {
            throw tooMany(source);
        }
        levels.sort(DistinctStrings.ORDER); // breaks the ties of the next sort, which is stable
        levels.sort(order);
        return List.copyOf(levels);
    }

    /** The first few levels, for a message. */
    static String list(List<String> levels) {
        String rest = levels.size() > MOST_LISTED ? " and " + (levels.size() - MOST_LISTED) + " more" : "";
        return levels.stream().limit(MOST_LISTED).map(Excerpt::of).collect(Collectors.joining("', '", "'", "'")) + rest;
    }

    private static TesseraException tooMany(Expression source) {
        return new TesseraException(String.format(
                Locale.ROOT,
                "%s has more than %,d distinct values, so as a factor it makes a design too large for memory. If it is"
                        + " an identifier, leave it out of the formula.",
                source,
                MOST_LEVELS));
    }
}
