package tessera.dmat.cluster;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.comm.text.Phase;
import tessera.dmat.entry.RandomMatrices;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.View;

/**
 * Starting centres by greedy k-means++ (Arthur and Vassilvitskii, 2007). A point's weight is its squared distance to the
 * nearest centre so far. Each step draws a few candidates by weight, and keeps the one that lowers the total weight most.
 *
 * <p>Each point's key is an exponential draw of its own over its weight, and the points with the least keys are a sample
 * by weight. That takes no sum over the ranks, so it is the same on any layout. Weights only fall, so a point whose key
 * is too large by an old weight is passed over unread, and the candidates are judged on the sample alone. A step
 * then reads about a thousand points, and not the whole matrix.
 */
final class PlusPlusStarts {
    private static final int SAMPLE = 256;

    private record Draw(double key, long row) {}

    private static final Comparator<Draw> BY_KEY =
            Comparator.comparingDouble(Draw::key).thenComparingLong(Draw::row);

    private final Points points;
    private final List<double[]> centres = new ArrayList<>();
    private final View uniforms;
    private final double[] point;

    /** Each point's weight by the first {@code centresSeen} centres, or before the first, a bound on it. */
    private final double[] weights;

    private final int[] centresSeen;

    /** Takes any origin, and each point's squared distance to it. */
    private PlusPlusStarts(Points points, double[] first, double[] origin, double[] fromOrigin) {
        this.points = points;
        centres.add(first);
        uniforms = View.zeros(Layouts.wholeRows(points.rows().rowAxis(), 1));
        point = new double[points.dimensions()];
        centresSeen = new int[points.count()];
        weights = fromOrigin.clone();
        double reach = Points.squaredDistance(first, origin);
        for (int i = 0; i < weights.length; i++) {
            // ‖x − c‖² ≤ 2 ‖x‖² + 2 ‖c‖², with room for rounding.
            weights[i] = 2.001 * (weights[i] + reach) + Double.MIN_NORMAL;
        }
    }

    /** Distinct points, on every rank. The origin and the distances to it only save time. Collective. */
    static double[][] choose(Points points, int count, long seed, double[] origin, double[] fromOrigin) {
        View u = RandomMatrices.uniform(View.replicated(Tile.zeros(1, 1), points.rows()), seed, "k-means");
        double[] first = points.fetch(
                        (long) (u.local().get(0, 0) * (double) points.rows().rows()))[0];
        var starts = new PlusPlusStarts(points, first, origin, fromOrigin);
        int candidates = 2 * (2 + (int) StrictMath.log(count));
        List<Draw> draws = List.of();
        try (var phase = Phase.steps("starting centre", count)) {
            for (int found = 1; found < count; found++) {
                phase.reach(found + 1);
                RandomMatrices.uniform(starts.uniforms, seed, "k-means " + found);
                // The keys seldom grow much in one step, and a limit on them spares reading most of the points.
                draws = draws.size() > SAMPLE
                        ? starts.leastKeys(1.3 * draws.getLast().key())
                        : List.of();
                draws = draws.size() > SAMPLE ? draws : starts.leastKeys(Double.MAX_VALUE);
                if (draws.isEmpty()) {
                    throw new TesseraException("kmeans cannot find " + count + " clusters among only " + found
                            + " distinct " + (found == 1 ? "row" : "rows") + ". Ask for at most " + found + ".");
                }
                starts.centres.add(starts.best(draws, candidates));
            }
        }
        return starts.centres.toArray(double[][]::new);
    }

    /** The sample and the draw that follows it, in order, or fewer if no more keys are that small. */
    private List<Draw> leastKeys(double largestKey) {
        var least = new PriorityQueue<>(BY_KEY.reversed());
        double[] uniform = uniforms.local().array();
        double limit = Math.min(largestKey, Double.MAX_VALUE);
        for (int i = 0; i < weights.length; i++) {
            // An exponential draw is larger than the uniform one that it comes from.
            if (uniform[i] / weights[i] <= limit) {
                limit = offer(i, RandomMatrices.unitExponential(uniform[i]), least, limit);
            }
        }
        return decode(points.world()
                .combine(
                        encode(least.stream()),
                        (a, b) -> encode(Stream.concat(decode(a).stream(), decode(b).stream()))));
    }

    /** Returns the largest key that can still be among the least. */
    private double offer(int i, double exponential, PriorityQueue<Draw> least, double limit) {
        points.read(i, point);
        while (centresSeen[i] < centres.size() && exponential / weights[i] <= limit) {
            weights[i] = Math.min(weights[i], Points.squaredDistance(point, centres.get(centresSeen[i]++)));
        }
        if (exponential / weights[i] <= limit) {
            least.add(new Draw(exponential / weights[i], points.rows().rowAxis().global(i)));
        }
        if (least.size() > SAMPLE + 1) {
            least.remove();
        }
        return least.size() > SAMPLE ? least.element().key() : limit;
    }

    /** Of the first draws, the point that would take most weight from the others. */
    private double[] best(List<Draw> draws, int most) {
        double[][] candidates =
                points.fetch(draws.stream().limit(most).mapToLong(Draw::row).toArray());
        int size = Math.min(SAMPLE, draws.size());
        double limit = draws.size() > size ? draws.getLast().key() : Double.POSITIVE_INFINITY;
        Tile gains = Tile.zeros(size, candidates.length);
        for (int s = 0; s < size; s++) {
            if (points.rows().rowAxis().isLocal(draws.get(s).row())) {
                int i = points.rows().rowAxis().local(draws.get(s).row());
                points.read(i, point);
                // A point stands for as many as the reciprocal of its chance to be in the sample.
                double chance = -StrictMath.expm1(-weights[i] * limit);
                for (int c = 0; c < candidates.length; c++) {
                    gains.set(s, c, Math.max(0, weights[i] - Points.squaredDistance(point, candidates[c])) / chance);
                }
            }
        }
        points.world().allreduce(gains.slice(), Op.SUM); // exact, since one rank has each entry
        return candidates[
                IntStream.range(0, candidates.length)
                        .boxed()
                        .max(Comparator.comparingDouble(c -> gains.col(c).fold(0, Double::sum)))
                        .orElseThrow()];
    }

    /** The least of the draws, as a message. */
    private static double[] encode(Stream<Draw> draws) {
        return draws.sorted(BY_KEY)
                .limit(SAMPLE + 1)
                .flatMapToDouble(draw -> DoubleStream.of(draw.key(), (double) draw.row()))
                .toArray();
    }

    private static List<Draw> decode(double[] message) {
        return IntStream.range(0, message.length / 2)
                .mapToObj(k -> new Draw(message[2 * k], (long) message[2 * k + 1]))
                .toList();
    }
}
