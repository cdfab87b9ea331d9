package tessera.glm.family;

/** One row's mean μ as a link gives it. A loop over rows keeps one of these and overwrites it. */
public final class Mean {
    double value;
    /** 1 − μ, which keeps its digits when a probability rounds to 1. */
    double complement;

    double slope;

    /** μ. */
    public double value() {
        return value;
    }

    /** dμ/dη. */
    public double slope() {
        return slope;
    }

    /** Sets μ directly, for a model with no linear predictor. */
    public Mean set(double value) {
        return set(value, 1 - value, 1);
    }

    Mean set(double value, double complement, double slope) {
        this.value = value;
        this.complement = complement;
        this.slope = slope;
        return this;
    }
}
