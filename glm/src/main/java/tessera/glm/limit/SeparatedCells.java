package tessera.glm.limit;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.glm.information.SparseVector;

/**
 * Sums up the separated rows without keeping them: as the cells of a few factors, or as the bounds of one measurement
 * within a level. It gives up if the rows need more than that, in whatever order and on whatever ranks they come.
 *
 * <p>An entry of 1 is an indicator, such as the intercept or a level. Any other entry but 0 is a measurement.
 */
final class SeparatedCells {
    /** As many as a cell of three crossed factors has. */
    private static final int MOST_INDICATORS = 8;

    /** The intercept and one level. */
    private static final int MOST_INDICATORS_OF_A_BOUND = 2;

    /** Two responses, each with a measurement that is 0, 1 or anything else. */
    private static final int CELLS_PER_DIRECTION = 6;

    /** Stands for the measurement in the key of a cell. */
    private static final double MEASURED = 2;

    private final int dimension;
    /** A ray is linear in the measurement, so those of the least and the greatest span the rest. */
    private final Map<SparseVector, Bounds> cells = new LinkedHashMap<>();

    private boolean revealing;

    private record Bound(double measurement, SparseVector ray) {}

    private record Bounds(Bound least, Bound greatest) {
        Bounds spanning(Bounds other) {
            return new Bounds(
                    other.least.measurement < least.measurement ? other.least : least,
                    other.greatest.measurement > greatest.measurement ? other.greatest : greatest);
        }
    }

    SeparatedCells(int dimension) {
        this.dimension = dimension;
    }

    boolean hasGivenUp() {
        return revealing || cells.size() > (long) CELLS_PER_DIRECTION * dimension;
    }

    /**
     * @param entries a separated row in the diverging columns
     * @param ray its move along each direction, times the sign of its infinity
     */
    void add(SparseVector entries, SparseVector ray, double sign) {
        if (ray.count() == 1) {
            // Only its sign is kept. The negative index sets its key apart from those of columns.
            SparseVector unit = Cone.normalized(ray);
            add(new SparseVector(new int[] {~unit.indices()[0]}, unit.values()), new Bound(0, unit));
            return;
        }
        double[] measurements =
                Arrays.stream(entries.values()).filter(value -> value != 1).toArray();
        int indicators = entries.count() - measurements.length;
        revealing |= Arrays.stream(measurements).anyMatch(value -> value != measurements[0])
                || indicators > (measurements.length > 0 ? MOST_INDICATORS_OF_A_BOUND : MOST_INDICATORS);
        double[] pattern = Arrays.stream(entries.values())
                .map(value -> value == 1 ? sign : sign * MEASURED)
                .toArray();
        add(
                new SparseVector(entries.indices(), pattern),
                new Bound(measurements.length > 0 ? measurements[0] : 0, ray));
    }

    private void add(SparseVector key, Bound bound) {
        if (!hasGivenUp()) {
            cells.merge(key, new Bounds(bound, bound), Bounds::spanning);
        }
    }

    /** The extreme rays of all ranks' rows, or empty if it has given up. Collective. */
    Optional<List<SparseVector>> rays(Communicator world) {
        if (world.any(hasGivenUp())) {
            return Optional.empty();
        }
        double[] packed = world.combine(
                packed(),
                (left, right) ->
                        new SeparatedCells(dimension).addAll(left).addAll(right).packed());
        SeparatedCells all = new SeparatedCells(dimension).addAll(packed);
        if (all.hasGivenUp()) {
            return Optional.empty();
        }
        return Optional.of(Cone.extremeRays(
                dimension,
                all.cells.values().stream()
                        .flatMap(bounds -> Stream.of(bounds.least.ray, bounds.greatest.ray))
                        .toList()));
    }

    /** For each bound: its key, its measurement and its ray. */
    private double[] packed() {
        DoubleStream.Builder out = DoubleStream.builder();
        cells.forEach((key, bounds) -> {
            for (Bound bound : List.of(bounds.least, bounds.greatest)) {
                pack(key, out);
                out.add(bound.measurement);
                pack(bound.ray, out);
            }
        });
        return out.build().toArray();
    }

    private SeparatedCells addAll(double[] packed) {
        for (var in = DoubleBuffer.wrap(packed); in.hasRemaining(); ) {
            add(unpack(in), new Bound(in.get(), unpack(in)));
        }
        return this;
    }

    private static void pack(SparseVector vector, DoubleStream.Builder out) {
        out.add(vector.count());
        for (int k = 0; k < vector.count(); k++) {
            out.add(vector.indices()[k]).add(vector.values()[k]);
        }
    }

    private static SparseVector unpack(DoubleBuffer in) {
        int count = (int) in.get();
        var vector = new SparseVector(new int[count], new double[count]);
        for (int k = 0; k < count; k++) {
            vector.indices()[k] = (int) in.get();
            vector.values()[k] = in.get();
        }
        return vector;
    }
}
