package tessera.glm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.apache.commons.statistics.distribution.FDistribution;
import tessera.comm.text.Phase;
import tessera.glm.design.Encoding;
import tessera.glm.formula.Terms;
import tessera.glm.judge.WaldStatistic;

/**
 * A test of each term that no other term contains, as by R's {@code drop1}. What does not exist is NaN.
 *
 * @param test "LRT" or "F", which compare with a fit without the term; or "Wald" or "Wald F", which use the fit's covariance
 */
public record TermDeletions(String test, List<Row> rows) implements SummaryPart {
    /** One term. The deviance and the AIC are those of the fit without it. */
    public record Row(String term, int df, double deviance, double aic, double statistic, double pValue) {}

    /** Collective. */
    static TermDeletions of(Encoding encoding, FitResult result, boolean byWald) {
        Summary summary = result.summary();
        Terms terms = encoding.terms();
        var layout = new TermColumns(encoding, summary);
        var rows = new ArrayList<Row>();
        try (var phase = Phase.steps("drop1 term", terms.terms().size())) {
            for (List<Integer> term : terms.terms()) {
                phase.next();
                if (!terms.isContained(term)) {
                    int[] columns = layout.of(term::equals);
                    rows.add(
                            byWald
                                    ? wald(terms.label(term), result, layout.coefficients(columns))
                                    : compare(
                                            terms.label(term),
                                            summary,
                                            result.reduced(IntStream.range(0, layout.columns)
                                                    .filter(j -> Arrays.binarySearch(columns, j) < 0)
                                                    .toArray())));
                }
            }
        }
        boolean scaled = summary.family().estimatesDispersion();
        return new TermDeletions(byWald ? scaled ? "Wald F" : "Wald" : scaled ? "F" : "LRT", List.copyOf(rows));
    }

    /** As in R, the denominator of F is the mean deviance, and not Pearson's dispersion. */
    private static Row compare(String term, Summary summary, FitResult.Reduced reduced) {
        double rise = Math.max(0, reduced.deviance() - summary.deviance());
        int df = reduced.df();
        double loss = summary.family().name().equals("gaussian")
                ? (double) summary.n() * Math.log1p(rise / summary.deviance())
                : rise / summary.dispersion();
        double scale = summary.family().estimatesDispersion() ? summary.deviance() / (double) summary.dfResidual() : 1;
        return test(term, df, reduced.deviance(), summary.aic() + loss - 2.0 * df, rise / scale, summary);
    }

    private static Row wald(String term, FitResult result, IntStream places) {
        Summary summary = result.summary();
        List<Coefficient> all = summary.coefficients();
        int[] tested = places.filter(j -> !Double.isNaN(all.get(j).estimate())
                        || summary.divergingTerms().contains(all.get(j).label()))
                .toArray();
        double[] estimates =
                IntStream.of(tested).mapToDouble(j -> all.get(j).estimate()).toArray();
        double statistic = WaldStatistic.of(estimates, result.covarianceRoot().rows(tested));
        return test(term, tested.length, Double.NaN, Double.NaN, statistic, summary);
    }

    private static Row test(String term, int df, double deviance, double aic, double chiSquared, Summary summary) {
        boolean scaled = summary.family().estimatesDispersion();
        if (df <= 0
                || Double.isNaN(chiSquared)
                || summary.status() == Status.NOT_CONVERGED
                || (scaled && summary.testDegrees() <= 0)) {
            return new Row(term, df, deviance, aic, Double.NaN, Double.NaN);
        }
        double statistic = scaled ? chiSquared / df : chiSquared;
        double p = scaled
                ? FDistribution.of(df, (double) summary.testDegrees()).survivalProbability(statistic)
                : ChiSquaredDistribution.of(df).survivalProbability(statistic);
        return new Row(term, df, deviance, aic, statistic, p);
    }

    private List<ResultColumn<Row>> columns() {
        boolean isRefitted = !test.startsWith("Wald");
        return List.of(
                new ResultColumn<>("term", "", Row::term),
                new ResultColumn<>("df", "Df", Row::df),
                new ResultColumn<>("deviance", isRefitted ? "Deviance" : "", Row::deviance),
                new ResultColumn<>("aic", rows.stream().allMatch(row -> Double.isNaN(row.aic)) ? "" : "AIC", Row::aic),
                new ResultColumn<>("statistic", test, Row::statistic),
                new ResultColumn<>("p_value", test.endsWith("F") ? "Pr(>F)" : "Pr(>Chi)", Row::pValue));
    }

    @Override
    public List<Map.Entry<String, List<List<String>>>> tables() {
        return List.of(Map.entry(
                "Single term deletions",
                ResultColumn.table(columns(), rows, rows.stream().map(Row::term).toList())));
    }

    @Override
    public List<Map.Entry<String, Object>> members() {
        List<ResultColumn<Row>> columns = columns();
        return List.of(
                Map.entry("drop1_test", test),
                Map.entry(
                        "drop1",
                        rows.stream()
                                .map(row -> ResultColumn.members(columns, row))
                                .toList()));
    }
}
