package tessera.glm;

import tessera.glm.text.Digits;

/**
 * The rows that one cause left without a prediction.
 *
 * @param variable the factor, for an unseen level; otherwise empty
 * @param example one of the rows, in words
 */
public record EmptyRows(Cause cause, String variable, long count, String example) {
    /** Why a row has no prediction. A row counts under the first that applies. */
    public enum Cause {
        /** A set has no model for the row's group: the fit did not see the group, or gave none. */
        NO_MODEL("no model for the group"),
        /** The group's model refused its rows. {@link GroupPredictions#failures} says why. */
        FAILED_GROUP("a group that failed"),
        MISSING_PREDICTOR("a missing predictor"),
        UNSEEN_LEVEL("an unseen level"),
        /** No fitted rows connect the row's levels of the absorbed factors, so the sum of their effects is not identified. */
        UNCONNECTED("absorbed levels that the fitted rows do not connect"),
        /** The row breaks a dependency among the fitted columns, as an unseen combination of levels does. */
        ALIASED("needing an aliased coefficient"),
        /** The fit was separated, and the row lies in a gap that the fitted rows leave. */
        NO_LIMIT("a limit that the separated data leave open"),
        /** The link has no mean for the row's linear predictor. */
        OUT_OF_RANGE("a linear predictor outside the link's range"),
        /** Only in a {@link ModelEvaluation}, like the next. */
        MISSING_RESPONSE("a missing response or weight"),
        NO_WEIGHT("a weight of 0");

        private final String words;

        Cause(String words) {
            this.words = words;
        }
    }

    /** A sentence such as "Rows left empty for an unseen level of dest: 2, such as 'LEX' in line 7 of new.csv." */
    @Override
    public String toString() {
        return sentence("Rows left empty for ");
    }

    String leftOut() {
        return sentence("Rows left out for ");
    }

    private String sentence(String start) {
        return start + reason() + ": " + Digits.count(count) + ", such as " + example + ".";
    }

    String reason() {
        return cause.words + (variable.isEmpty() ? "" : " of " + variable);
    }
}
