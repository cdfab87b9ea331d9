package tessera.glm;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tessera.glm.text.Digits;

/**
 * The factors that a fit absorbed.
 *
 * @param rank that of their dummy columns, which is part of {@link Summary#rank}
 * @param isRankExact false if that is only an upper bound
 * @param droppedRows the rows of levels with no finite effect, which {@link Summary#n} does not count
 */
public record Absorption(List<Factor> factors, long rank, boolean isRankExact, long droppedRows)
        implements SummaryPart {
    /**
     * One of them.
     *
     * @param levels how many were fitted
     * @param droppedLevels how many others there were, all of whose rows were dropped
     */
    public record Factor(String name, long levels, long droppedLevels) {}

    List<String> notes() {
        var notes = new ArrayList<String>();
        if (droppedRows > 0) {
            String levels = factors.stream()
                    .filter(factor -> factor.droppedLevels > 0)
                    .map(factor -> Digits.count(factor.droppedLevels, "level") + " of " + factor.name)
                    .collect(Collectors.joining(" and "));
            notes.add("Dropped " + Digits.count(droppedRows, "row") + " in " + levels
                    + ", where the outcome is perfectly predicted and the fixed effect is infinite.");
        }
        if (!isRankExact) {
            notes.add("The absorbed factors have more redundant levels than were counted, so the degrees of freedom"
                    + " are a lower bound, and standard errors that depend on them may be too large.");
        }
        return notes;
    }

    @Override
    public List<Map.Entry<String, String>> heading() {
        return List.of(Map.entry(
                "Absorbed",
                factors.stream()
                        .map(factor -> factor.name + " (" + Digits.count(factor.levels) + ")")
                        .collect(Collectors.joining(", "))));
    }

    @Override
    public List<Map.Entry<String, Object>> members() {
        return List.of(
                Map.entry(
                        "absorbed",
                        factors.stream()
                                .map(factor -> new TreeMap<>(Map.of(
                                                "name", factor.name,
                                                "levels", factor.levels,
                                                "dropped_levels", factor.droppedLevels))
                                        .reversed())
                                .toList()),
                Map.entry("absorbed_rank", rank),
                Map.entry("absorbed_rank_is_exact", isRankExact),
                Map.entry("rows_of_dropped_levels", droppedRows));
    }
}
