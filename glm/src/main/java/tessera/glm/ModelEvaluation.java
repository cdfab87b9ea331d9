package tessera.glm;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import tessera.comm.farm.Failure;
import tessera.glm.family.Family;
import tessera.glm.text.JsonOutput;

/**
 * How well a model predicts held-out rows, as {@link Holdout} finds it. It is the same on every rank, and what does not exist is
 * NaN. {@code toString} gives it as text.
 *
 * @param event for a binomial response of two labels, the one whose probability is modelled
 * @param weights the expression by which the rows were weighted
 * @param subset the condition that chose the rows
 * @param calibration from the highest predictions down; fewer than ten if many predictions tie
 * @param curve some hundred exact points of the gain and ROC curves; empty where {@link Tenth#gain} does not exist
 * @param keys the key columns of a set of models, whose {@code groups} are those with rows and a model
 */
public record ModelEvaluation(
        String formula,
        Family family,
        Optional<String> event,
        Optional<String> weights,
        Optional<String> subset,
        Measures measures,
        List<Tenth> calibration,
        List<Threshold> curve,
        List<EmptyRows> leftOut,
        List<String> keys,
        List<GroupMeasures> groups,
        List<Failure> failures,
        List<String> notes) {
    /**
     * All but the first are weighted, and a binomial row counts once for each trial.
     *
     * @param deviance the sum over the rows, where the others are means
     * @param auc the exact area under the ROC curve, with a tie as half
     * @param accuracy for a response with levels, the share of rows that have the likeliest
     */
    public record Measures(long n, double deviance, double rmse, double logLoss, double auc, double accuracy) {}

    /**
     * About a tenth of the weight, with its mean prediction and response. For a response with levels, those are the probability of
     * the likeliest level and the share of rows that have it.
     *
     * @param lift its mean response over that of all rows
     * @param gain the share of the total response that it and the tenths above it hold
     */
    public record Tenth(long rows, double weight, double predicted, double observed, double lift, double gain) {}

    /** The shares of the weight, of the total response and of the non-events that lie above some prediction. */
    public record Threshold(double share, double gain, double falsePositiveRate) {}

    /** The key has the value of each key column as text, or null where it is missing. */
    public record GroupMeasures(List<@Nullable String> key, Measures measures) {}

    /** Writes one JSON object at full precision, with null for what is not finite. Leaves the stream open. */
    public void writeJson(OutputStream out) throws IOException {
        JsonOutput.writeObject(
                out,
                json -> new InferenceJson(json)
                        .members(new EvaluationLayout(this).members().entrySet()));
    }

    /** For a layout of your own: the labelled lines of the text, "Formula" first, with rounded values. */
    public SequencedMap<String, String> facts() {
        return new EvaluationLayout(this).facts();
    }

    /** For a layout of your own: the tables of the text by title, as rows of cells with the headings first. */
    public SequencedMap<String, List<List<String>>> tables() {
        return new EvaluationLayout(this).tables();
    }

    @Override
    public String toString() {
        return new EvaluationLayout(this).text();
    }
}
