package tessera.glm.design;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tessera.glm.design.Value.Labels;
import tessera.glm.formula.Expression;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;

/** Turns text into codes of shared levels, over the complete rows of a table. Its methods are collective. */
final class FactorReader {
    private static final int UNSEEN = TextColumn.MISSING - 1;

    private final Table table;
    private final BitSet incomplete;
    private final List<String> notes;
    private final List<Supplier<UnseenLevels>> unseen = new ArrayList<>();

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
        Pieces<TextColumn> used = incomplete.isEmpty()
                ? labels.text()
                : labels.text()
                        .zip(
                                table.ranges(),
                                (piece, range) -> piece.take(IntStream.range(0, range.size())
                                        .filter(row -> !incomplete.get(range.from() + row))
                                        .toArray()));
        List<String> levels = Factors.levels(table.communicator(), used, labels.order(), source);
        if (!labels.asIs()) {
            TextChecks.checkSpellings(source, levels);
        }
        return levels;
    }

    /**
     * Each row's index among the levels. It is 0 in an incomplete row, and in one that {@link #unseen} lists once its piece has been
     * read. Any other row without a value has {@link TextColumn#MISSING}.
     */
    Pieces<int[]> codes(Expression source, Labels labels, List<String> levels) {
        var indices = new HashMap<String, Integer>();
        for (String level : levels) {
            indices.put(level, indices.size());
        }
        var strangers = new BitSet();
        unseen.add(() -> new UnseenLevels(source.toString(), strangers, labels::excerpt, levels));
        return labels.text().zip(table.ranges(), (piece, range) -> {
            int[] byEntry = levelOfEntries(piece.dictionary(), labels, levels, indices);
            int[] entries = piece.codes();
            var codes = new int[entries.length];
            boolean anyIncomplete = !incomplete.isEmpty();
            for (int row = 0; row < codes.length; row++) {
                codes[row] = anyIncomplete && incomplete.get(range.from() + row)
                        ? 0
                        : entries[row] == TextColumn.MISSING ? TextColumn.MISSING : byEntry[entries[row]];
                if (codes[row] == UNSEEN) {
                    strangers.set(range.from() + row);
                    codes[row] = 0;
                }
            }
            return codes;
        });
    }

    /** For each factor that has been coded, the rows whose value is none of its levels. */
    List<UnseenLevels> unseen() {
        return unseen.stream().map(Supplier::get).toList();
    }

    private static int[] levelOfEntries(
            List<String> dictionary, Labels labels, List<String> levels, Map<String, Integer> indices) {
        Map<Double, Integer> byNumber = labels.order().equals(Factors.NUMERIC_ORDER)
                        && !indices.keySet().containsAll(dictionary)
                ? byNumber(levels)
                : Map.of();
        var byEntry = new int[dictionary.size()];
        for (int entry = 0; entry < byEntry.length; entry++) {
            byEntry[entry] = indices.getOrDefault(dictionary.get(entry), UNSEEN);
            if (byEntry[entry] == UNSEEN && !byNumber.isEmpty()) {
                byEntry[entry] = byNumber.getOrDefault(number(dictionary.get(entry)), UNSEEN);
            }
        }
        return byEntry;
    }

    /** The one level that spells each number, as 007 spells 7. Long identifiers must match exactly. */
    private static Map<Double, Integer> byNumber(List<String> levels) {
        var found = new HashMap<Double, Integer>();
        for (int level = 0; level < levels.size(); level++) {
            double number = number(levels.get(level));
            if (Math.abs(number) < 1e15) {
                found.merge(number, level, (_, _) -> UNSEEN);
            }
        }
        return found;
    }

    /** Adding 0 turns −0 into 0, which a map would tell apart. */
    private static double number(String text) {
        return Factors.parse(text) + 0.0;
    }
}
