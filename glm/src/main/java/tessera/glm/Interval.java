package tessera.glm;

/** A confidence interval. A limit that does not exist is NaN. */
public record Interval(double lower, double upper) {
    /** The interval of the odds or rate ratio. */
    public Interval exp() {
        return new Interval(Math.exp(lower), Math.exp(upper));
    }
}
