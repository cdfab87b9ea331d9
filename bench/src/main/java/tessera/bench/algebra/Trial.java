package tessera.bench.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;

/**
 * One of Tessera's turns, as a program for {@code tessera run}. It repeats an operation for a while, as the ScaLAPACK driver
 * does, and prints an {@link TurnResult}.
 */
public final class Trial {
    private static final int MOST_RUNS = 12;

    private record Run(double seconds, double error) {}

    private Trial() {}

    /** The arguments are the operation, and the seconds after which no further run starts. */
    public static void main(String[] args) {
        Spmd.run(args, (world, arguments) -> {
            var operation = Operation.valueOf(arguments[0]);
            DdMatrix a = operation.matrix(Grid.of(world));
            DdMatrix x = Operation.noise(a.grid(), operation.cols, 1, 2);
            Supplier<DoubleSupplier> work = operation.prepare(a, x);
            List<Run> runs = new ArrayList<>();
            for (double left = Double.parseDouble(arguments[1]); left >= 0 && runs.size() < MOST_RUNS; ) {
                runs.add(timed(world, work));
                left -= runs.getLast().seconds();
            }
            double[] later = runs.stream()
                    .skip(Math.min(runs.size() - 1, (runs.size() + 1) / 2))
                    .mapToDouble(Run::seconds)
                    .sorted()
                    .toArray();
            world.println(new TurnResult(
                    (later[(later.length - 1) / 2] + later[later.length / 2]) / 2,
                    runs.getFirst().seconds(),
                    runs.stream().mapToDouble(Run::error).sum(),
                    a.mult(x).normF()));
        });
    }

    /** Collecting first lets a run reuse the memory of the one before, as the driver does. */
    private static Run timed(Communicator world, Supplier<DoubleSupplier> work) {
        System.gc();
        world.barrier();
        long start = System.nanoTime();
        DoubleSupplier error = work.get();
        world.barrier();
        return new Run(world.broadcast((System.nanoTime() - start) / 1e9, 0), error.getAsDouble());
    }
}
