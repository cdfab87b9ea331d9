package tessera.bench.algebra;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.Queue;
import tessera.bench.harness.Benchmark;
import tessera.bench.harness.Program;
import tessera.bench.harness.Race;
import tessera.dmat.local.Kernels;
import tessera.dmat.local.Tile;

/** One operation on two ranks: Tessera with its defaults, embedded and over Open MPI, and ScaLAPACK at its best. */
public record AlgebraRace(Operation operation) implements Benchmark {
    private static final double LARGEST_ERROR = 1e-11;

    @Override
    public void run(Path data) throws IOException {
        Program trial = Program.java(Trial.class, operation.name(), 2);
        var race = new Race(operation.title());
        enter(race, "Tessera, embedded", trial);
        if (Program.of("mpirun.openmpi", "--version").finds("Open MPI (openmpi-bin)")) {
            enter(race, "Tessera, Open MPI", trial.underOpenMpi(2));
        }
        Scalapack.build(data).ifPresent(scalapack -> {
            Scalapack.Setting best = scalapack.best(operation, AlgebraRace::seconds);
            race.add("ScaLAPACK, " + best, () -> seconds(scalapack.program(operation, best, 1)));
        });
        if (operation == Operation.MULTIPLY) {
            race.add("Tessera, one rank, one thread", 2, () -> seconds(Program.java(Trial.class, operation.name(), 1)));
        }
        if (operation.flops() > 0) {
            race.add("limit: twice one core's dgemm", () -> operation.flops() / (2 * dgemmRate()));
        }
        double[] medians = race.run();
        if (operation.flops() > 0) {
            System.out.printf(Locale.ROOT, "%nEmbedded, that is %.1f GFLOP/s.%n", operation.flops() / medians[0] / 1e9);
        }
    }

    /** Enters a {@link Trial}'s warm run, and its first run beside it. */
    private static void enter(Race race, String name, Program trial) {
        Queue<Double> firstRuns = new ArrayDeque<>();
        race.add(name, () -> {
            double[] result = checked(trial);
            firstRuns.add(result[2]);
            return result[0];
        });
        race.add(name + ", first call", firstRuns::remove);
    }

    private static double seconds(Program program) {
        return checked(program)[0];
    }

    /** Runs a program that prints its seconds and then its relative error. */
    private static double[] checked(Program program) {
        double[] result = program.numbers();
        if (result[1] < LARGEST_ERROR) {
            return result;
        }
        throw new IllegalStateException(program.command() + " is wrong by " + result[1]);
    }

    private static double dgemmRate() {
        int n = 2000;
        Tile a = Tile.zeros(n, n).fill(0.5);
        Tile c = Tile.zeros(n, n);
        return 2.0 * n * n * n / Race.time(() -> Kernels.multiply(1, a, a, 1, c));
    }
}
