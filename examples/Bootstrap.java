import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;
import tessera.comm.Spmd;
import tessera.comm.farm.Codec;
import tessera.comm.farm.TaskFarm;

/** The standard error of a median, by a bootstrap on the task farm: {@code ./tessera run examples/Bootstrap.java}. */
class Bootstrap {
    static final int RESAMPLES = 2000;

    void main(String[] args) {
        Spmd.run(args, (world, _) -> {
            double[] sample = new Random(1).doubles(501).toArray();
            List<Double> medians = TaskFarm.of(world)
                    .withSeed(42)
                    .map(Collections.nCopies(RESAMPLES, sample), Codec.DOUBLE, this::medianOfResample)
                    .values();
            double mean = medians.stream().mapToDouble(median -> median).sum() / RESAMPLES;
            double squares = medians.stream()
                    .mapToDouble(median -> (median - mean) * (median - mean))
                    .sum();
            world.println("standard error of the median: " + Math.sqrt(squares / (RESAMPLES - 1)));
        });
    }

    double medianOfResample(double[] sample, RandomGenerator random) {
        int n = sample.length;
        return random.ints(n, 0, n).mapToDouble(i -> sample[i]).sorted().toArray()[n / 2];
    }
}
