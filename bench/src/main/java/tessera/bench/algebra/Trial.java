package tessera.bench.algebra;

import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.grid.Grid;

/** One of Tessera's turns, as a process on any transport: it warms up, and prints the seconds and the error of one run. */
public final class Trial {
    private static final int WARM_UPS = 2;

    private Trial() {}

    /** The arguments are the operation and the number of embedded ranks, which have one BLAS thread each. */
    public static void main(String[] args) {
        System.setProperty("tessera.ranks", args[1]);
        System.setProperty("tessera.threads", "1");
        Spmd.run(args, (world, arguments) -> {
            Supplier<DoubleSupplier> work = Operation.valueOf(arguments[0]).prepare(Grid.of(world));
            for (int run = 0; run < WARM_UPS; run++) {
                var _ = work.get();
            }
            timed(world, work);
        });
    }

    private static void timed(Communicator world, Supplier<DoubleSupplier> work) {
        world.barrier();
        long start = System.nanoTime();
        DoubleSupplier check = work.get();
        world.barrier();
        double seconds = (System.nanoTime() - start) / 1e9;
        world.println(seconds + " " + check.getAsDouble());
    }
}
