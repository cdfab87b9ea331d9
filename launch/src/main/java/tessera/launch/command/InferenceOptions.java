package tessera.launch.command;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tessera.glm.GlmFit;
import tessera.launch.frame.UsageException;
import tessera.report.Findings;
import tessera.report.Findings.Intervals;

/** The options that ask for more than a fit's summary: a picocli mixin. */
final class InferenceOptions {
    enum Method {
        WALD,
        PROFILE
    }

    @Option(
            names = "--confint",
            paramLabel = "wald|profile",
            description = "Add confidence intervals. Profile intervals take about ten fits for each coefficient.")
    private @Nullable Method method;

    @Option(names = "--level", paramLabel = "P", description = "The confidence level. Default: 0.95.")
    private @Nullable Double level;

    @Option(names = "--ratios", description = "Add odds or rate ratios, with their intervals.")
    private boolean ratios;

    @Option(names = "--anova", description = "Add the analysis of deviance, with terms added in turn.")
    private boolean anova;

    @Option(names = "--covariance", description = "Add the covariance matrix of the coefficients.")
    private boolean covariance;

    /** Throws a {@link UsageException} if these options do not suit the model, or a plain table as the output. */
    void check(ModelOptions model, boolean tableOnly) {
        if (level != null && !(level > 0 && level < 1)) {
            throw new UsageException("--level lies between 0 and 1, as 0.95 does, not at " + level + ".");
        }
        if (ratios && model.family().ratioName().isEmpty()) {
            throw new UsageException("--ratios needs the logit, log or cloglog link, and this model has the "
                    + model.family().link() + " link.");
        }
        if ((anova || method == Method.PROFILE) && !model.isPlainLikelihood()) {
            throw new UsageException(
                    "--anova and --confint profile compare likelihoods, so they cannot go with --firth or"
                            + " --robust.");
        }
        if ((anova || covariance) && tableOnly) {
            throw new UsageException("CSV output is the coefficient table alone. For --anova or --covariance, use"
                    + " --format text or json.");
        }
    }

    /** The names of the {@link tessera.report.CoefficientColumns} that any fit's findings will have. */
    List<String> coefficientColumns() {
        return Stream.of(
                        List.of("estimate", "std_error", "statistic", "p_value"),
                        withIntervals() ? List.of("conf_low", "conf_high") : List.<String>of(),
                        ratios ? List.of("ratio", "ratio_low", "ratio_high") : List.<String>of())
                .flatMap(List::stream)
                .toList();
    }

    private boolean withIntervals() {
        return method != null || level != null || ratios;
    }

    /** Collective. */
    Findings findings(GlmFit fit) {
        return new Findings(
                fit.summary(),
                withIntervals() ? Optional.of(intervals(fit)) : Optional.empty(),
                covariance ? Optional.of(fit.covariance()) : Optional.empty(),
                anova ? Optional.of(fit.anova()) : Optional.empty());
    }

    /** Collective. */
    Intervals intervals(GlmFit fit) {
        double chosen = level == null ? 0.95 : level;
        return method == Method.PROFILE
                ? new Intervals("profile", chosen, ratios, fit.profileIntervals(chosen))
                : new Intervals("Wald", chosen, ratios, fit.summary().intervals(chosen));
    }
}
