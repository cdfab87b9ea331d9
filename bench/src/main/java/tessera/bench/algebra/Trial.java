package tessera.bench.algebra;

import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.grid.Grid;

/**
 * One of Tessera's turns, as a process on any transport. It prints the seconds and the error of a run after warming up,
 * and then the seconds of the first run, which shares the cores with the JIT compiler.
 */
public final class Trial {
    private static final double WARM_UP_SECONDS = 6;

    private record Run(double seconds, DoubleSupplier error) {}

    private Trial() {}

    /** The arguments are the operation and the number of embedded ranks, which have one BLAS thread each. */
    public static void main(String[] args) {
        System.setProperty("tessera.ranks", args[1]);
        System.setProperty("tessera.threads", "1");
        Spmd.run(args, (world, arguments) -> {
            Supplier<DoubleSupplier> work = Operation.valueOf(arguments[0]).prepare(Grid.of(world));
            double first = timed(world, work).seconds();
            for (double spent = first, last = first; spent + last / 2 < WARM_UP_SECONDS; spent += last) {
                last = timed(world, work).seconds();
            }
            Run warm = timed(world, work);
            world.println(warm.seconds() + " " + warm.error().getAsDouble() + " " + first);
        });
    }

    private static Run timed(Communicator world, Supplier<DoubleSupplier> work) {
        world.barrier();
        long start = System.nanoTime();
        DoubleSupplier error = work.get();
        world.barrier();
        return new Run(world.broadcast((System.nanoTime() - start) / 1e9, 0), error);
    }
}
