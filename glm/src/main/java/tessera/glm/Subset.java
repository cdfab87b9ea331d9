package tessera.glm;

import java.util.List;
import java.util.Map;
import tessera.glm.text.Digits;

/**
 * The condition that chose the rows of a fit.
 *
 * @param excludedRows the rows in which it is false; those in which it is missing are {@linkplain Summary#droppedRows dropped}
 */
public record Subset(String condition, long excludedRows) implements SummaryPart {
    @Override
    public List<Map.Entry<String, String>> heading() {
        return List.of(Map.entry("Subset", condition + ", which leaves out " + Digits.count(excludedRows, "row")));
    }

    @Override
    public List<Map.Entry<String, Object>> members() {
        return List.of(Map.entry("subset", condition), Map.entry("excluded_rows", excludedRows));
    }
}
