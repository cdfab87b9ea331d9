package tessera.glm.fit;

import java.util.Optional;

/**
 * Where a search ended, in the centred columns of the likelihood's design.
 *
 * @param point the last one evaluated, which is a negligible step short of the coefficients
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
record Optimum(
        Ending ending,
        int iterations,
        Likelihood likelihood,
        double[] coefficients,
        Point point,
        Information information,
        Optional<Separation> separation) {

    Optimum endingAs(Ending other) {
        return new Optimum(other, iterations, likelihood, coefficients, point, information, separation);
    }

    /** The same, counting the iterations that led up to this search. */
    Optimum after(int earlier) {
        return new Optimum(ending, iterations + earlier, likelihood, coefficients, point, information, separation);
    }

    /** A search of a slightly different likelihood on the same design, starting here. Collective. */
    Optimum follow(Likelihood other) {
        Point start = other.at(point.coefficients(), true);
        return new Irls(other, start, information).run().after(iterations);
    }

    /** These coefficients judged by another likelihood on the same design. Collective. */
    Optimum judgedBy(Likelihood other) {
        Point there = other.at(coefficients, true);
        Optional<Information> fresh =
                Information.of(other.design, there.crossproduct().orElseThrow(), other.weights);
        Ending verdict = fresh.isEmpty() && ending == Ending.SETTLED ? Ending.UNSETTLED : ending;
        return new Optimum(verdict, iterations, other, coefficients, there, fresh.orElse(information), separation);
    }
}
