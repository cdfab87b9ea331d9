package tessera.launch.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tessera.glm.InferenceOptions;
import tessera.launch.frame.UsageException;

/** The options that ask for more than a fit's summary: a picocli mixin. */
final class InferenceFlags {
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

    InferenceOptions options() {
        InferenceOptions options =
                method == null ? InferenceOptions.DEFAULTS : InferenceOptions.DEFAULTS.withIntervals();
        options = method == Method.PROFILE ? options.withProfileIntervals() : options;
        options = level == null ? options : options.withLevel(level);
        options = ratios ? options.withRatios() : options;
        options = anova ? options.withAnova() : options;
        return covariance ? options.withCovariance() : options;
    }
}
