package tessera.glm;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.glm.design.Encoding;
import tessera.glm.family.Family;

/**
 * The levels of a multinomial or an ordinal response that the fitted rows have.
 *
 * @param levels from the baseline, or from the lowest
 */
public record ResponseLevels(List<String> levels, boolean ordered) implements SummaryPart {
    static ResponseLevels of(Encoding encoding, Family family) {
        return new ResponseLevels(encoding.responseLevels(), family.isOrdinal());
    }

    /** The coefficients of any family, with names but no numbers. */
    static List<Coefficient> coefficients(Encoding encoding, Family family) {
        List<String> columns = encoding.names();
        if (!family.isCategorical()) {
            return named(columns, Optional.empty());
        }
        List<String> predictors = of(encoding, family).predictors();
        return family.isOrdinal()
                ? named(
                        Stream.concat(columns.stream().skip(1), predictors.stream())
                                .toList(),
                        Optional.empty())
                : predictors.stream()
                        .flatMap(level -> named(columns, Optional.of(level)).stream())
                        .toList();
    }

    private static List<Coefficient> named(List<String> terms, Optional<String> level) {
        var named = new ArrayList<Coefficient>();
        for (String term : terms) {
            named.add(new Coefficient(term, level, Double.NaN, Double.NaN, Double.NaN, Double.NaN));
        }
        return named;
    }

    /** The names of the linear predictors: the levels after the baseline, or the thresholds, such as {@code low|high}. */
    List<String> predictors() {
        return IntStream.range(1, levels.size())
                .mapToObj(k -> (ordered ? levels.get(k - 1) + "|" : "") + levels.get(k))
                .toList();
    }

    @Override
    public List<Map.Entry<String, String>> heading() {
        return List.of(Map.entry(
                "Levels",
                ordered
                        ? String.join(" < ", levels)
                        : levels.getFirst() + " (baseline), " + String.join(", ", predictors())));
    }

    @Override
    public List<Map.Entry<String, Object>> members() {
        return List.of(Map.entry("levels", levels));
    }
}
