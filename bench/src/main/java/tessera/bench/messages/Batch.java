package tessera.bench.messages;

import java.util.Arrays;
import tessera.comm.Communicator;
import tessera.comm.Op;

/** One collective of one size, repeated often enough to hide the cost of starting and ending together. */
final class Batch {
    enum Collective {
        ALLREDUCE,
        BROADCAST
    }

    private final Communicator world;
    private final Collective collective;
    private final double[] data;
    final int repeats;

    /** Collective. It checks the result once, and leaves zeros, which repeated sums do not change. */
    Batch(Communicator world, Collective collective, int bytes) {
        this.world = world;
        this.collective = collective;
        this.data = new double[bytes / Double.BYTES];
        this.repeats = repeats(bytes);
        Arrays.fill(data, world.rank() + 1);
        once();
        double expected = collective == Collective.ALLREDUCE ? world.size() * (world.size() + 1) / 2.0 : 1;
        if (Arrays.stream(data).anyMatch(value -> value != expected)) {
            throw new IllegalStateException(collective + " of " + bytes + " bytes is wrong");
        }
        Arrays.fill(data, 0);
    }

    /** The same rule as in collectives.c. */
    static int repeats(int bytes) {
        return Math.clamp((32 << 20) / bytes, 1, 1000);
    }

    void run() {
        for (int k = 0; k < repeats; k++) {
            once();
        }
        world.barrier();
    }

    private void once() {
        switch (collective) {
            case ALLREDUCE -> world.allreduce(data, Op.SUM);
            case BROADCAST -> world.broadcast(data, 0);
        }
    }
}
