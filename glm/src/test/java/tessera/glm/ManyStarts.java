package tessera.glm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.simple.SimpleMatrix;

/** The least loss of a sample that Nelder and Mead's method finds from many random starts. It shares nothing with the fit. */
final class ManyStarts {
    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    private record Vertex(double[] at, double loss) {}

    private final HostileSample sample;
    private final SplittableRandom random = new SplittableRandom(1);
    private final int columns;
    private final double[] flat;

    private ManyStarts(HostileSample sample) {
        this.sample = sample;
        columns = sample.x[0].length;
        flat = new double[columns + (sample.hasTheta() ? 1 : 0)];
        double level = Arrays.stream(sample.y).map(Math::abs).average().orElseThrow();
        flat[0] = sample.predictor(sample.isBinary() ? 0.5 : level + 0.01);
    }

    static double leastLoss(HostileSample sample, int starts) {
        var search = new ManyStarts(sample);
        Vertex best = search.descend(search.vertex(search.flat), 1e-4);
        for (int k = 0; k < starts; k++) {
            Vertex found = search.descend(search.start(), 1e-4);
            best = found.loss < best.loss ? found : best;
        }
        return search.descend(search.descend(best, 1e-10), 1e-12).loss;
    }

    /** Through a few random rows, with noise, and then moved towards a constant mean until it is valid. */
    private Vertex start() {
        var rows = new SimpleMatrix(columns, columns);
        var targets = new SimpleMatrix(columns, 1);
        for (int k = 0; k < columns; k++) {
            int i = random.nextInt(sample.y.length);
            for (int j = 0; j < columns; j++) {
                rows.set(k, j, sample.x[i][j] + 0.05 * random.nextGaussian());
            }
            double share = Math.exp(-random.nextDouble(0.7, 5));
            double mu = sample.isBinary() ? Math.abs(sample.y[i] - share) : Math.abs(sample.y[i]) + share / 10;
            targets.set(k, sample.predictor(mu));
        }
        var at = new double[flat.length];
        SimpleMatrix solution = rows.solve(targets);
        Arrays.setAll(at, j -> j < columns ? solution.get(j) : random.nextDouble(-2, 9));
        Vertex start = vertex(at);
        while (Double.isInfinite(start.loss)) {
            start = between(flat, start.at, 0.7);
        }
        return start;
    }

    private Vertex descend(Vertex start, double tolerance) {
        List<Vertex> simplex = new ArrayList<>(List.of(start));
        int size = flat.length;
        for (int j = 0; j < size; j++) {
            double[] at = start.at.clone();
            at[j] += 0.1 * at[j] + 0.01 * random.nextGaussian();
            simplex.add(vertex(at));
        }
        for (int step = 0; step < 300 * size; step++) {
            simplex.sort(Comparator.comparingDouble(Vertex::loss));
            Vertex best = simplex.getFirst();
            Vertex worst = simplex.getLast();
            if (worst.loss - best.loss < tolerance) {
                break;
            }
            var centre = new double[size];
            for (int k = 0; k < size * size; k++) {
                centre[k % size] += simplex.get(k / size).at[k % size] / size;
            }
            Vertex next = between(centre, worst.at, -1);
            if (next.loss < best.loss) {
                Vertex further = between(centre, worst.at, -2);
                next = further.loss < next.loss ? further : next;
            } else if (next.loss >= simplex.get(size - 1).loss) {
                next = between(centre, worst.at, 0.5);
            }
            if (next.loss < worst.loss) {
                simplex.set(size, next);
            } else {
                simplex.replaceAll(vertex -> between(best.at, vertex.at, 0.5));
            }
        }
        return simplex.stream().min(Comparator.comparingDouble(Vertex::loss)).orElseThrow();
    }

    private Vertex between(double[] from, double[] to, double share) {
        var at = new double[from.length];
        Arrays.setAll(at, j -> from[j] + share * (to[j] - from[j]));
        return vertex(at);
    }

    private Vertex vertex(double[] at) {
        return new Vertex(at, sample.loss(at));
    }
}
