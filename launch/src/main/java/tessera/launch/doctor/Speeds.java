package tessera.launch.doctor;

import java.time.Duration;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;

/** Short measurements. Each is the best of its rounds, which leaves out the compiler's warm-up and other noise. */
final class Speeds {
    private static final int ORDER = 600;
    private static final int LARGE_MESSAGE = 1 << 22;
    private static final int SMALL_TRIPS = 100;
    private static final Duration TIME = Duration.ofMillis(400);

    private Speeds() {}

    /** This rank's rate of multiplication, while all ranks multiply. Collective. */
    static double gflops(Communicator world) {
        var a = DdMatrix.of(Grid.of(world.alone(), 1, 1, ORDER), ORDER, ORDER, (i, j) -> 1.0 / (1 + i + j));
        return 2.0 * ORDER * ORDER * ORDER / bestSeconds(world, () -> a.mult(a)) / 1e9;
    }

    /** Seconds for 8 bytes to get from the first rank to the last, as rank 0 measures it. Collective. */
    static double latency(Communicator world) {
        return oneWay(world, Double.BYTES, SMALL_TRIPS);
    }

    /** Bytes per second between the first rank and the last, as rank 0 measures it. Collective. */
    static double bandwidth(Communicator world) {
        return LARGE_MESSAGE / oneWay(world, LARGE_MESSAGE, 1);
    }

    /** Launchers fill one host after another, so the first and the last rank are as far apart as any. */
    private static double oneWay(Communicator world, int bytes, int trips) {
        int last = world.size() - 1;
        boolean takesPart = world.rank() == 0 || world.rank() == last;
        var message = Slice.of(new double[takesPart ? bytes / Double.BYTES : 0]);
        Runnable round = () -> {
            for (int trip = 0; trip < trips; trip++) {
                if (world.rank() == 0) {
                    world.send(message, last, 0);
                    world.receive(message, last, 0);
                } else if (world.rank() == last) {
                    world.receive(message, 0, 0);
                    world.send(message, 0, 0);
                }
            }
        };
        return bestSeconds(world, round) / (2 * trips);
    }

    private static double bestSeconds(Communicator world, Runnable round) {
        long best = Long.MAX_VALUE;
        long deadline = System.nanoTime() + TIME.toNanos();
        for (int done = 0; world.all(done < 3 || System.nanoTime() - deadline < 0); done++) {
            long start = System.nanoTime();
            round.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        return best / 1e9;
    }
}
