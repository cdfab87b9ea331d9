import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;
import tessera.io.Matrices;

/**
 * An iterative job that survives {@code kill -9}: {@code ./tessera run examples/Checkpoint.java FOLDER [STEPS]}. Start it
 * again, on any number of ranks, and it goes on from its last checkpoint.
 *
 * <p>A file appears whole or not at all, and its name holds the step. So the newest one is always sound.
 */
class Checkpoint {
    static final int POINTS = 400;
    static final int STEPS_PER_CHECKPOINT = 10;

    void main(String[] args) {
        Spmd.run(args, (world, arguments) -> {
            Path folder = Path.of(arguments.length > 0 ? arguments[0] : "checkpoints");
            long steps = arguments.length > 1 ? Long.parseLong(arguments[1]) : 2000;
            var grid = Grid.of(world);

            // Heat spreads along a rod whose ends are kept cold. Column j starts as a wave with j + 1 bulges.
            var diffusion = DdMatrix.of(grid, POINTS, POINTS, (i, j) -> i == j ? 0.5 : Math.abs(i - j) == 1 ? 0.25 : 0);
            long step = newestStep(world, folder);
            DdMatrix heat = step == 0 ? exactHeat(grid, 0) : Matrices.read(grid, file(folder, step));
            world.println("starting from step " + step);

            while (step < steps) {
                heat = diffusion.mult(heat);
                step++;
                if (step % STEPS_PER_CHECKPOINT == 0) {
                    Matrices.write(heat, file(folder, step));
                    delete(world, file(folder, step - STEPS_PER_CHECKPOINT));
                    world.println("saved step " + step);
                }
            }
            world.println("matches the closed form: " + heat.isIdentical(exactHeat(grid, step), 1e-10));
        });
    }

    /** Each step shrinks a wave by a factor that depends on its length. */
    DdMatrix exactHeat(Grid grid, long step) {
        return DdMatrix.of(grid, POINTS, POINTS, (i, j) -> {
            double angle = Math.PI * (j + 1.0) / (POINTS + 1);
            return Math.sin(angle * (i + 1.0)) * Math.pow(0.5 + 0.5 * Math.cos(angle), (double) step);
        });
    }

    Path file(Path folder, long step) {
        return folder.resolve("step-" + step + ".npy");
    }

    /** Rank 0 looks and tells the others, so that all start from the same step. */
    long newestStep(Communicator world, Path folder) {
        long newest = 0;
        if (world.rank() == 0) {
            try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
                newest = files.map(file -> file.getFileName().toString())
                        .filter(name -> name.matches("step-\\d+\\.npy"))
                        .mapToLong(name -> Long.parseLong(name.replaceAll("\\D", "")))
                        .max()
                        .orElse(0);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return world.broadcast(newest, 0);
    }

    void delete(Communicator world, Path file) {
        world.onRoot(() -> {
            try {
                Files.deleteIfExists(file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
