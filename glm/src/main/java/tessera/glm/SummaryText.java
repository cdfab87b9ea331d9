package tessera.glm;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.ToDoubleFunction;
import tessera.comm.text.TextTable;
import tessera.glm.family.Family;
import tessera.glm.text.Digits;

/** The parts of a summary in words, laid out as R's users expect them. */
final class SummaryText {
    private static final int WIDTH = 100;

    private SummaryText() {}

    static String of(Summary summary) {
        var text = new StringBuilder();
        text.append(lines(heading(summary))).append('\n');
        summary.diagnosis().ifPresent(diagnosis -> text.append(wrap(diagnosis)).append('\n'));
        text.append("Coefficients:\n").append(coefficients(summary));
        text.append(
                isPenalized(summary)
                        ? "\n"
                        : "---\nSignif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1\n\n");
        text.append(lines(measures(summary)));
        if (!summary.notes().isEmpty()) {
            text.append('\n');
            summary.notes().forEach(note -> text.append(wrap("Note: " + note)));
        }
        return text.toString().stripTrailing();
    }

    /** What was fitted to what. */
    static SequencedMap<String, String> heading(Summary summary) {
        var facts = new LinkedHashMap<String, String>();
        facts.put("Formula", summary.formula().strip().replaceAll("\\s*\\R\\s*", " "));
        facts.put("Family", summary.family().toString());
        summary.event().ifPresent(event -> facts.put("Event", event));
        facts.put(
                "Rows",
                Digits.count(summary.n()) + " used, " + Digits.count(summary.droppedRows())
                        + " dropped for missing values");
        summary.parts().forEach(part -> part.heading().forEach(line -> facts.put(line.getKey(), line.getValue())));
        return facts;
    }

    private static boolean isPenalized(Summary summary) {
        return summary.part(PenaltyPath.class).isPresent();
    }

    /** Those that are not 0, with no errors or tests. */
    private static TextTable penalizedCoefficients(Summary summary) {
        boolean hasEstimates = !Double.isNaN(summary.deviance());
        List<Coefficient> rows = summary.coefficients().stream()
                .filter(row -> hasEstimates
                        ? row.estimate() != 0
                        : summary.divergingTerms().contains(row.term()))
                .toList();
        return new TextTable(rows.stream().map(Coefficient::label).toList())
                .numbers("Estimate", column(rows, Coefficient::estimate))
                .words("", rows.stream().map(row -> mark(row, summary)).toList());
    }

    static TextTable coefficients(Summary summary) {
        if (isPenalized(summary)) {
            return penalizedCoefficients(summary);
        }
        List<Coefficient> rows = summary.coefficients();
        String letter = summary.family().estimatesDispersion() ? "t" : "z";
        return new TextTable(rows.stream().map(Coefficient::label).toList())
                .numbers("Estimate", column(rows, Coefficient::estimate))
                .numbers("Std. Error", column(rows, Coefficient::stdError))
                .numbers(
                        letter + " value",
                        rows.stream()
                                .map(row -> Digits.fixed(row.statistic(), 3))
                                .toList())
                .numbers(
                        "Pr(>|" + letter + "|)",
                        rows.stream().map(row -> Digits.pValue(row.pValue())).toList())
                .words("", rows.stream().map(row -> mark(row, summary)).toList());
    }

    /** How well it fits. */
    static SequencedMap<String, String> measures(Summary summary) {
        Family family = summary.family();
        var facts = new LinkedHashMap<String, String>();
        if (isPenalized(summary)) {
            long zeros = summary.coefficients().stream()
                    .filter(row -> row.estimate() == 0)
                    .count();
            facts.put(
                    "Exactly 0",
                    Digits.count(zeros) + " of "
                            + Digits.count(summary.coefficients().size()) + " coefficients"
                            + (zeros == 0 ? "" : ", not shown"));
            facts.put("Null deviance", Digits.significant(summary.nullDeviance(), 5));
            facts.put("Residual deviance", Digits.significant(summary.deviance(), 5));
        } else {
            facts.put("Null deviance", deviance(summary.nullDeviance(), summary.dfNull()));
            facts.put("Residual deviance", deviance(summary.deviance(), summary.dfResidual()));
            facts.put("AIC", Digits.significant(summary.aic(), 5));
            facts.put(
                    "Dispersion",
                    family.estimatesDispersion()
                            ? Digits.significant(summary.dispersion(), 5) + ", estimated"
                            : "1, fixed by the family");
        }
        if (family.isNegativeBinomial()) {
            String source = !family.estimatesTheta()
                    ? ", given"
                    : isPenalized(summary)
                            ? ", estimated"
                            : ", with standard error " + Digits.significant(summary.thetaStdError(), 3);
            facts.put("Theta", Digits.significant(family.theta(), 5) + source);
        }
        summary.parts().forEach(part -> part.measures().forEach(line -> facts.put(line.getKey(), line.getValue())));
        String status = summary.status().toString().replace('_', ' ');
        facts.put("Status", status + " after " + Digits.count(summary.iterations(), "iteration"));
        return facts;
    }

    private static String deviance(double deviance, long df) {
        return Digits.significant(deviance, 5) + " on " + Digits.count(df) + " degrees of freedom";
    }

    private static List<String> column(List<Coefficient> rows, ToDoubleFunction<Coefficient> value) {
        return Digits.column(rows.stream().mapToDouble(value).toArray());
    }

    private static String mark(Coefficient row, Summary summary) {
        if (Double.isNaN(row.estimate())) {
            return summary.divergingTerms().contains(row.label()) ? "diverges" : "aliased";
        }
        double p = row.pValue();
        return p < 0.001 ? "***" : p < 0.01 ? "**" : p < 0.05 ? "*" : p < 0.1 ? "." : "";
    }

    private static String lines(SequencedMap<String, String> facts) {
        int width = facts.keySet().stream().mapToInt(String::length).max().orElse(0);
        var text = new StringBuilder();
        facts.forEach((name, value) -> text.append(name)
                .append(':')
                .append(" ".repeat(width - name.length() + 1))
                .append(TextTable.printable(value))
                .append('\n'));
        return text.toString();
    }

    private static String wrap(String paragraph) {
        return TextTable.printable(paragraph).replaceAll("(.{1," + WIDTH + "}|\\S+)(?: +|$)", "$1\n");
    }
}
