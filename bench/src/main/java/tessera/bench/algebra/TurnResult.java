package tessera.bench.algebra;

import tessera.bench.harness.Program;

/**
 * What either side prints after a turn.
 *
 * @param seconds the median of the later half of the runs
 * @param error the sum of their relative errors
 * @param fingerprint ‖A x‖, which shows that both sides had the same data
 */
record TurnResult(double seconds, double firstSeconds, double error, double fingerprint) {
    private static final double LARGEST_ERROR = 1e-11;

    /** Runs a turn, and throws unless its results were right. */
    static TurnResult of(Program program) {
        double[] numbers = program.numbers();
        var outcome = new TurnResult(numbers[0], numbers[1], numbers[2], numbers[3]);
        if (outcome.error < LARGEST_ERROR) {
            return outcome;
        }
        throw new IllegalStateException(program.command() + " is wrong by " + outcome.error);
    }

    boolean hasDataOf(TurnResult other) {
        return Math.abs(fingerprint / other.fingerprint - 1) < LARGEST_ERROR;
    }

    @Override
    public String toString() {
        return seconds + " " + firstSeconds + " " + error + " " + fingerprint;
    }
}
