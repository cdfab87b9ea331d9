package tessera.glm.fit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import tessera.glm.information.Step;

class BfgsUpdatesTest {
    /** A log-likelihood whose information is [4 1; 1 3], with its maximum at (1, 2). */
    private static Evaluation at(double a, double b) {
        double[] score = {4 * (1 - a) + (2 - b), (1 - a) + 3 * (2 - b)};
        return new Evaluation(new double[] {a, b}, score, 0, 0, 0, 0, 0, Optional.empty());
    }

    @Test
    void conjugateMovesTurnAnyGuessIntoTheTrueInformation() {
        UnaryOperator<double[]> guess = score -> score;
        var secants = new BfgsUpdates();
        secants.add(at(0, 0), at(1, 0));
        secants.add(at(1, 0), at(0, 4));
        Step step = secants.step(guess, at(0, 4).score());
        assertArrayEquals(new double[] {1, -2}, step.change(), 1e-14);
        assertEquals(Math.sqrt(12), step.size(), 1e-14);

        secants.clear();
        assertArrayEquals(
                at(0, 4).score(), secants.step(guess, at(0, 4).score()).change());
    }
}
