package tessera.glm.design;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.glm.design.Value.Basis;
import tessera.glm.family.Family;
import tessera.glm.formula.Builtin;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Terms;

/**
 * All that was learned from the fitted data about turning rows into design columns.
 *
 * @param levels the levels of each variable that is a factor, by the variable's name; that includes a response of labels
 * @param contrasts those of each factor that has others than treatment contrasts
 * @param constants as in {@link Learned}, and likewise {@code codes}
 * @param textColumns the predictor columns that held text
 * @param timeColumns the type of each predictor column that held dates or times, which fixes the unit of its numbers
 */
public record Encoding(
        Terms terms,
        Map<String, List<String>> levels,
        Map<String, Contrast> contrasts,
        Map<String, List<Double>> constants,
        Map<String, List<String>> codes,
        List<String> textColumns,
        Map<String, String> timeColumns) {
    public static final String INTERCEPT = "(Intercept)";

    /**
     * A variable's share in a term.
     *
     * @param suffixes what each of its columns adds to its name
     * @param contrast that of a factor which has one column fewer than levels
     */
    record Part(int variable, boolean factor, Optional<Contrast> contrast, List<String> suffixes) {}

    /** The parts of each term. A term's columns are the products of theirs, with the first varying fastest. */
    List<List<Part>> layout() {
        var layout = new ArrayList<List<Part>>();
        boolean constantSpanned = terms.intercept();
        for (List<Integer> term : terms.terms()) {
            var parts = new ArrayList<Part>();
            for (int variable : term) {
                Expression source = terms.variables().get(variable);
                String name = terms.names().get(variable);
                List<String> known = levels.get(name);
                if (known == null) {
                    parts.add(new Part(variable, false, Optional.empty(), numericSuffixes(source)));
                } else {
                    // Without an intercept, the first factor stands in for it.
                    Optional<Contrast> contrast = constantSpanned && marginPrecedes(layout.size(), variable)
                            ? Optional.of(contrasts.getOrDefault(name, Contrast.TREATMENT))
                            : Optional.empty();
                    constantSpanned = true;
                    parts.add(new Part(
                            variable,
                            true,
                            contrast,
                            contrast.map(kind -> kind.suffixes(name, known)).orElse(known)));
                }
            }
            layout.add(parts);
        }
        return layout;
    }

    /** Whether the term without this factor is already in the model, so that the factor can spare a level. */
    private boolean marginPrecedes(int term, int factor) {
        if (terms.terms().get(term).size() == 1) {
            return true;
        }
        var margin = new ArrayList<>(terms.terms().get(term));
        margin.remove(Integer.valueOf(factor));
        return terms.terms().stream().limit(term).anyMatch(earlier -> earlier.containsAll(margin));
    }

    private static List<String> numericSuffixes(Expression source) {
        int width = Basis.width(source);
        return width == 1
                ? List.of("")
                : IntStream.rangeClosed(1, width).mapToObj(Integer::toString).toList();
    }

    /** Whether a variable is a polynomial or a spline whose columns mean something only together. */
    public static boolean isBasis(Expression variable) {
        return Basis.width(variable) > 1
                || (variable instanceof Expression.Call call && call.function() == Builtin.POLY);
    }

    /** How many columns each term has, as doubles since an interaction of identifiers overflows anything else. */
    public double[] widths() {
        List<List<Part>> layout = layout();
        var widths = new double[layout.size()];
        for (int term = 0; term < widths.length; term++) {
            widths[term] = 1;
            for (Part part : layout.get(term)) {
                widths[term] *= part.suffixes().size();
            }
        }
        return widths;
    }

    /** Those of a response of labels. */
    public List<String> responseLevels() {
        return levels.getOrDefault(terms.response().toString(), List.of());
    }

    /** How many coefficients a family has for a design of so many columns. */
    public double coefficients(Family family, double columns) {
        int predictors = family.isCategorical() ? responseLevels().size() - 1 : 1;
        return family.isOrdinal() ? columns - 1 + predictors : columns * predictors;
    }

    /** The contrasts as a saved model names them. */
    public Map<String, String> contrastNames() {
        var names = new LinkedHashMap<String, String>();
        contrasts.forEach((factor, contrast) -> names.put(factor, contrast.toString()));
        return names;
    }

    /** R's name for each design column. */
    public List<String> names() {
        var names = new ArrayList<>(terms.intercept() ? List.of(INTERCEPT) : List.<String>of());
        for (List<Part> parts : layout()) {
            List<String> products = List.of("");
            for (Part part : parts) {
                String name = terms.names().get(part.variable());
                var longer = new ArrayList<String>();
                for (String suffix : part.suffixes()) {
                    for (String start : products) {
                        longer.add(start.isEmpty() ? name + suffix : start + ":" + name + suffix);
                    }
                }
                products = longer;
            }
            names.addAll(products);
        }
        return List.copyOf(names);
    }
}
