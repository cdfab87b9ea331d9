package tessera.glm;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.ContinuousDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.glm.family.Family;

/**
 * What R's {@code summary.glm} reports, and a verdict. It holds none of the data, and is the same on every rank. What
 * does not exist is NaN. {@code toString} gives the familiar table.
 *
 * @param family with θ filled in, for a negative binomial
 * @param event for a binary response, the value whose probability is modelled
 * @param problem what is wrong, unless the fit converged
 * @param remedies the options that would mend the problem
 * @param n the complete rows with a weight above 0
 * @param droppedRows the rows that lack a value
 * @param divergingTerms the terms with no finite estimate
 * @param notes what else the reader should know, a sentence or two each
 * @param parts what only some fits have
 */
public record Summary(
        String formula,
        Family family,
        Optional<String> event,
        Status status,
        Optional<String> problem,
        List<Remedy> remedies,
        int iterations,
        long n,
        long droppedRows,
        int rank,
        List<Coefficient> coefficients,
        List<String> divergingTerms,
        double deviance,
        long dfResidual,
        double nullDeviance,
        long dfNull,
        double aic,
        double dispersion,
        double thetaStdError,
        List<String> notes,
        List<SummaryPart> parts) {
    private static final NormalDistribution STANDARD_NORMAL = NormalDistribution.of(0, 1);

    /** The part of this class, if the fit has one. */
    public <T extends SummaryPart> Optional<T> part(Class<T> kind) {
        return parts.stream().filter(kind::isInstance).map(kind::cast).findFirst();
    }

    Summary with(SummaryPart part) {
        return copy(
                problem,
                remedies,
                Stream.concat(parts.stream(), Stream.of(part)).toList());
    }

    /** What is wrong and what a Java program can do about it, unless the fit converged. */
    public Optional<String> diagnosis() {
        return diagnosis(Remedy::inJava);
    }

    private Optional<String> diagnosis(Function<Remedy, String> wording) {
        return problem.map(words -> Remedy.explain(words, remedies, wording));
    }

    /** This summary with its remedies written into the problem, each as {@code wording} puts it. */
    public Summary worded(Function<Remedy, String> wording) {
        return copy(diagnosis(wording), List.of(), parts);
    }

    private Summary copy(Optional<String> newProblem, List<Remedy> newRemedies, List<SummaryPart> newParts) {
        return new Summary(
                formula,
                family,
                event,
                status,
                newProblem,
                newRemedies,
                iterations,
                n,
                droppedRows,
                rank,
                coefficients,
                divergingTerms,
                deviance,
                dfResidual,
                nullDeviance,
                dfNull,
                aic,
                dispersion,
                thetaStdError,
                notes,
                newParts);
    }

    /** The row of a term, such as {@code speciesGentoo}, or for a multinomial response {@code LEVEL:speciesGentoo}. */
    public Coefficient coefficient(String term) {
        return coefficients.stream()
                .filter(coefficient -> coefficient.label().equals(term))
                .findFirst()
                .orElseThrow(() -> new TesseraException("The model has no coefficient named '" + term + "'."));
    }

    /** The Wald interval of each coefficient at a level such as 0.95, from the distribution that its p-value uses. */
    public List<Interval> intervals(double level) {
        double reach = criticalValue(level);
        return coefficients.stream()
                .map(c -> new Interval(c.estimate() - reach * c.stdError(), c.estimate() + reach * c.stdError()))
                .toList();
    }

    double criticalValue(double level) {
        requireLevel(level);
        return reference(family, testDegrees()).inverseSurvivalProbability((1 - level) / 2);
    }

    /** The degrees of freedom of t and F tests. */
    long testDegrees() {
        return part(Clusters.class).map(Clusters::degreesOfFreedom).orElse(dfResidual);
    }

    static void requireLevel(double level) {
        if (!(level > 0 && level < 1)) {
            throw new TesseraException("A confidence level lies between 0 and 1, as 0.95 does, not at " + level + ".");
        }
    }

    /** The distribution of a statistic whose coefficient is 0. */
    static ContinuousDistribution reference(Family family, long dfResidual) {
        return family.estimatesDispersion() && dfResidual > 0 ? TDistribution.of((double) dfResidual) : STANDARD_NORMAL;
    }

    @Override
    public String toString() {
        return SummaryText.of(this);
    }
}
