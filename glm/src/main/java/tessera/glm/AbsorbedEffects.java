package tessera.glm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tessera.glm.design.Design;
import tessera.glm.design.GroupingColumns;
import tessera.glm.design.ModelFrame.Predictors;
import tessera.glm.design.UnseenLevels;
import tessera.glm.formula.Grouping;
import tessera.table.Column;
import tessera.table.Pieces;
import tessera.table.Spool;
import tessera.table.text.Excerpt;

/**
 * What a model knows of its absorbed factors, in the formula's order. This is also its stored form.
 *
 * @param aliasing coefficients that, with those of the levels, give 0 in a row that needs no aliased coefficient
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
record AbsorbedEffects(List<Factor> factors, double[] aliasing) {
    static final AbsorbedEffects NONE = new AbsorbedEffects(List.of(), new double[0]);

    /** The checks have entries of about 1, and a row fails one if its sum is above this. */
    private static final double TOLERANCE = 1e-7;

    /**
     * One factor. A check is left empty if it is 0 throughout.
     *
     * @param levels their {@linkplain GroupingFactor#key keys}
     * @param connection sums to 0 over a row's levels if the sum of their effects is identified
     */
    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    record Factor(String name, List<String> levels, double[] effects, double[] connection, double[] aliasing) {
        private static Factor read(StoredValue stored) {
            return new Factor(
                    stored.get("name").text(),
                    stored.get("levels").texts(),
                    stored.get("effects").numbers(),
                    stored.get("connection").numbers(),
                    stored.get("aliasing").numbers());
        }

        private Map<String, Object> members() {
            return ModelJson.object(
                    "name", name, "levels", levels, "effects", effects, "connection", connection, "aliasing", aliasing);
        }

        private boolean isSound() {
            // Set.copyOf probes linearly, which is slow for identifiers: their hash codes lie in long runs.
            return new HashSet<>(levels).size() == levels.size()
                    && effects.length == levels.size()
                    && Stream.of(effects, connection, aliasing).allMatch(values -> fits(values, levels.size()));
        }
    }

    /** This rank's new rows with their effects as part of their offsets, and the rows for which that sum means nothing. */
    record Added(Predictors rows, BitSet unconnected, BitSet aliased) {}

    static AbsorbedEffects read(StoredValue stored) {
        return new AbsorbedEffects(
                stored.get("factors").list(Factor::read), stored.get("aliasing").numbers());
    }

    Map<String, Object> members() {
        return ModelJson.object("factors", factors.stream().map(Factor::members).toList(), "aliasing", aliasing);
    }

    /** Whether it suits a model with these absorbed factors and so many columns. */
    boolean isSound(List<Grouping> groupings, int columns) {
        return factors.stream()
                        .map(Factor::name)
                        .toList()
                        .equals(groupings.stream().map(Grouping::toString).toList())
                && factors.stream().allMatch(Factor::isSound)
                && fits(aliasing, columns);
    }

    private static boolean fits(double[] values, int length) {
        return (values.length == 0 || values.length == length)
                && Arrays.stream(values).allMatch(Double::isFinite);
    }

    /** Collective unless the rows are whole. */
    Added addTo(Predictors rows) {
        if (factors.isEmpty()) {
            return new Added(rows, new BitSet(), new BitSet());
        }
        Design design = rows.design();
        Pieces<Pieces.Range> layout = rows.offset().ranges();
        Pieces<double[]> misses = aliasing.length == 0
                ? layout.map(range -> new double[range.size()])
                : design.collect(block -> block.multiply(aliasing), layout);
        var places = new ArrayList<Map<String, Integer>>();
        var unseen = new ArrayList<UnseenLevels>();
        for (int f = 0; f < factors.size(); f++) {
            Map<String, Integer> place =
                    HashMap.newHashMap(factors.get(f).levels.size());
            factors.get(f).levels.forEach(level -> place.put(level, place.size()));
            places.add(place);
            Pieces<List<Column>> columns = pieces(rows.absorbed().get(f), layout);
            unseen.add(new UnseenLevels(
                    factors.get(f).name,
                    new BitSet(),
                    row -> Excerpt.of(columns.<String>at(row, GroupingFactor::key)),
                    factors.get(f).levels));
        }
        var unconnected = new BitSet();
        var aliased = new BitSet();
        Spool.Doubles sums = new Spool(layout).doubles();
        for (int k = 0; k < layout.count(); k++) {
            int first = layout.range(k).from();
            double[] miss = misses.get(k);
            double[] sum = rows.offset().get(k).clone();
            var connection = new double[miss.length];
            for (int f = 0; f < factors.size(); f++) {
                Factor factor = factors.get(f);
                List<Column> columns = pieces(rows.absorbed().get(f), layout).get(k);
                for (int row = 0; row < sum.length; row++) {
                    if (!design.rows().incomplete().get(first + row)) {
                        int level = places.get(f).getOrDefault(GroupingFactor.key(columns, row), -1);
                        unseen.get(f).rows().set(first + row, level < 0);
                        sum[row] += entry(factor.effects, level);
                        connection[row] += entry(factor.connection, level);
                        miss[row] += entry(factor.aliasing, level);
                    }
                }
            }
            for (int row = 0; row < sum.length; row++) {
                unconnected.set(first + row, Math.abs(connection[row]) > TOLERANCE);
                aliased.set(first + row, Math.abs(miss[row]) > TOLERANCE);
            }
            sums.write(first, sum.length, sum);
        }
        unseen.addAll(rows.unseen());
        return new Added(new Predictors(design, sums.finish(layout), rows.absorbed(), unseen), unconnected, aliased);
    }

    private static Pieces<List<Column>> pieces(GroupingColumns grouping, Pieces<?> layout) {
        return layout.byIndex(
                k -> grouping.columns().stream().map(column -> column.get(k)).toList());
    }

    private static double entry(double[] values, int level) {
        return level < 0 || values.length == 0 ? 0 : values[level];
    }
}
