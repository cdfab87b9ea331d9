package tessera.glm.fit;

import tessera.glm.information.Step;

/**
 * The next step of a search.
 *
 * @param scoring the step of Fisher scoring, which is {@code step} itself unless that is Newton's
 * @param shrinkage its size over that of the one before, or NaN for the first
 */
record Proposal(Step step, Step scoring, double shrinkage) {
    double size() {
        return step.size();
    }

    boolean isSlow() {
        return shrinkage > 0.25;
    }
}
