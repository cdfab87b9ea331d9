package tessera.glm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.apache.commons.statistics.distribution.FDistribution;
import tessera.comm.text.Phase;
import tessera.glm.design.Design;
import tessera.glm.design.ModelFrame;
import tessera.glm.formula.Terms;

/**
 * A row of the analysis of deviance: what a term adds to those before it.
 *
 * @param statistic the fall in deviance, tested against χ²; or F, where the dispersion is estimated
 */
public record DevianceStep(
        String term,
        int df,
        double deviance,
        long dfResidual,
        double residualDeviance,
        double statistic,
        double pValue) {

    /**
     * Collective.
     *
     * @param perColumn how many coefficients each column has
     * @param fit gives the deviance of a design
     */
    static List<DevianceStep> table(
            ModelFrame frame, Design design, int[] kept, Summary summary, int perColumn, ToDoubleFunction<Design> fit) {
        Terms terms = frame.encoding().terms();
        double[] widths = frame.encoding().widths();
        Design independent = design.select(kept);
        var steps = new ArrayList<DevianceStep>();
        int columns = design.hasIntercept() ? 1 : 0;
        int rank = columns;
        double deviance = summary.part(Absorption.class).isPresent()
                ? fit.applyAsDouble(design.select(new int[0]))
                : summary.nullDeviance();
        try (var phase = Phase.steps("anova term", widths.length)) {
            for (int term = 0; term < widths.length; term++) {
                phase.next();
                columns += (int) widths[term];
                int end = columns;
                int df = (int) IntStream.of(kept).filter(j -> j < end).count() - rank;
                rank += df;
                double before = deviance;
                if (df > 0) {
                    deviance = rank == kept.length
                            ? summary.deviance()
                            : fit.applyAsDouble(
                                    independent.select(IntStream.range(0, rank).toArray()));
                }
                long dfResidual = summary.dfResidual() + (long) perColumn * (kept.length - rank);
                steps.add(test(
                        terms.label(terms.terms().get(term)), perColumn * df, before, dfResidual, deviance, summary));
            }
        }
        return List.copyOf(steps);
    }

    private static DevianceStep test(
            String term, int df, double before, long dfResidual, double after, Summary summary) {
        double fall = Math.max(0, before - after);
        boolean scaled = summary.family().estimatesDispersion();
        double statistic = df == 0 ? Double.NaN : scaled ? fall / df / summary.dispersion() : fall;
        double p = Double.NaN;
        if (!Double.isNaN(statistic) && summary.status() != Status.NOT_CONVERGED) {
            p = scaled
                    ? FDistribution.of(df, (double) summary.dfResidual()).survivalProbability(statistic)
                    : ChiSquaredDistribution.of(df).survivalProbability(statistic);
        }
        return new DevianceStep(term, df, fall, dfResidual, after, statistic, p);
    }
}
