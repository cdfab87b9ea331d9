package tessera.dmat.cluster;

import java.util.Arrays;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.comm.text.Phase;
import tessera.dmat.local.Tile;
import tessera.dmat.reduce.Extremum;
import tessera.dmat.reduce.SampleSet;
import tessera.dmat.reduce.Sums;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.View;

/**
 * k-means by Lloyd's algorithm: label each point with its nearest centre, move each centre to the mean of its points, and
 * repeat until no label changes. Labels and centres have the same bits on any layout and with any BLAS.
 *
 * @param centres a row for each cluster, on every rank
 * @param labels a column, distributed like the points
 * @param within each cluster's sum of squared distances to its centre
 * @param total the sum of squared distances to the mean of all points
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record Lloyd(
        Tile centres, View labels, long[] sizes, double[] within, double total, int rounds, boolean converged) {
    /** Chooses the starting centres, given the points' mean and their squared distances to it. */
    @FunctionalInterface
    private interface Starts {
        double[][] choose(double[] mean, double[] fromMean);
    }

    /** From k-means++ starts. The points are the rows, each whole on one rank. Collective. */
    public static Lloyd fromSeed(View rows, int clusters, long seed, int mostRounds) {
        var points = new Points(rows, Distances.scaleFor(largest(rows)));
        return run(
                points,
                clusters,
                (mean, fromMean) -> PlusPlusStarts.choose(points, clusters, seed, mean, fromMean),
                mostRounds);
    }

    /** From the rows of a matrix. Collective. */
    public static Lloyd fromStarts(View rows, View starts, int mostRounds) {
        var points = new Points(rows, Distances.scaleFor(Math.max(largest(rows), largest(starts))));
        Tile all = starts.gather().scale(points.scale());
        double[][] centres = new double[all.rows()][];
        Arrays.setAll(centres, c -> all.row(c).toArray());
        return run(points, centres.length, (_, _) -> centres, mostRounds);
    }

    private static double largest(View a) {
        return Extremum.largestMagnitudes(SampleSet.ofAll(a))[0];
    }

    private static Lloyd run(Points points, int clusters, Starts starts, int mostRounds) {
        double[] mean = Tile.column(Sums.means(SampleSet.ofColumns(points.rows())))
                .scale(points.scale())
                .array();
        var nearest = new NearestCentres(points, mean, clusters);
        var sums = new ClusterSums(points, clusters);
        int[] labels = new int[points.count()];
        double total = sumsByLabel(points, nearest.squaredNorms(), labels, 1)[0];

        double[][] centres = starts.choose(mean, nearest.squaredNorms());
        int rounds = 0;
        boolean converged = false;
        try (var phase = Phase.steps("round", Phase.UNKNOWN)) {
            while (!converged && rounds < mostRounds) {
                phase.reach(++rounds);
                labels = nearest.label(centres);
                converged = !sums.update(labels);
                fillEmptyClusters(points, labels, sums);
                centres = sums.means();
            }
        }

        double[] within = sumsByLabel(points, points.squaredDistances(centres, labels), labels, centres.length);
        Tile unscaled = Tile.zeros(centres.length, points.dimensions());
        for (int c = 0; c < centres.length; c++) {
            unscaled.row(c).t().copyFrom(Tile.column(centres[c])).scale(1 / points.scale());
        }
        View column = column(points, Arrays.stream(labels).asDoubleStream().toArray());
        return new Lloyd(unscaled, column, sums.sizes(), within, total, rounds, converged);
    }

    /** Gives each empty cluster the point that is furthest from the mean of its own, and so is not alone there. */
    private static void fillEmptyClusters(Points points, int[] labels, ClusterSums sums) {
        long[] sizes = sums.sizes();
        for (int c = 0; c < sizes.length; c++) {
            if (sizes[c] == 0) {
                View distances = column(points, points.squaredDistances(sums.means(), labels));
                long furthest = Extremum.LARGEST.placeIn(distances).orElseThrow();
                if (distances.get(furthest, 0) == 0) {
                    throw new TesseraException("kmeans cannot find " + sizes.length
                            + " clusters, since the matrix has fewer distinct rows. Give fewer starting centres.");
                }
                if (distances.rowAxis().isLocal(furthest)) {
                    labels[distances.rowAxis().local(furthest)] = c;
                }
                sums.update(labels);
            }
        }
    }

    /** Adds up squared distances, on the scale of the data. */
    private static double[] sumsByLabel(Points points, double[] squares, int[] labels, int count) {
        double[] sums = new double[count];
        double[] errors = new double[count];
        for (int i = 0; i < labels.length; i++) {
            errors[labels[i]] += Sums.roundingError(sums[labels[i]], squares[i]);
            sums[labels[i]] += squares[i];
        }
        points.world().allreduce(Tile.column(sums).add(Tile.column(errors)).array(), Op.SUM);
        return Arrays.stream(sums)
                .map(sum -> sum / points.scale() / points.scale())
                .toArray();
    }

    private static View column(Points points, double[] mine) {
        return new View(Layouts.wholeRows(points.rows().rowAxis(), 1), Tile.column(mine));
    }
}
