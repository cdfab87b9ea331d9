package tessera.bench.algebra;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import tessera.bench.harness.Program;

/** ScaLAPACK on two ranks through a small C driver, on the very OpenBLAS that Tessera bundles. */
final class Scalapack {
    /** A grid shape and a block size. */
    record Setting(int gridRows, int gridCols, int block) {
        @Override
        public String toString() {
            return gridRows + "x" + gridCols + " grid, blocks of " + block;
        }
    }

    private record Timed(Setting setting, double seconds) {}

    private final Path driver;

    private Scalapack(Path driver) {
        this.driver = driver;
    }

    static Optional<Scalapack> build(Path data) throws IOException {
        Path folder = Files.createDirectories(data.resolve("scalapack"));
        for (String name : List.of("libblas.so.3", "liblapack.so.3")) {
            Files.deleteIfExists(folder.resolve(name));
            Files.createSymbolicLink(folder.resolve(name), Program.openBlas());
        }
        Path driver = folder.resolve("driver");
        var compile = Program.of(
                "mpicc.openmpi", "-O2", "-o", driver, Program.peer("scalapack.c"), "-lscalapack-openmpi", "-lm");
        return compile.finds("ScaLAPACK (libscalapack-openmpi-dev)")
                ? Optional.of(new Scalapack(driver))
                : Optional.empty();
    }

    /** The fastest of both grid shapes and four block sizes, by one run of each. */
    Setting best(Operation operation, ToDoubleFunction<Program> seconds) {
        List<Timed> times = new ArrayList<>();
        for (int gridRows = operation.rows == operation.cols ? 1 : 2; gridRows <= 2; gridRows++) {
            for (int block = 32; block <= 256; block *= 2) {
                var setting = new Setting(gridRows, 2 / gridRows, block);
                times.add(new Timed(setting, seconds.applyAsDouble(program(operation, setting, 0))));
            }
        }
        return times.stream()
                .min(Comparator.comparingDouble(Timed::seconds))
                .orElseThrow()
                .setting();
    }

    Program program(Operation operation, Setting setting, int warmUps) {
        return Program.of(
                        "env",
                        "LD_LIBRARY_PATH=" + driver.getParent(),
                        "OPENBLAS_NUM_THREADS=1",
                        driver,
                        operation.key())
                .with(operation.rows, operation.cols, setting.gridRows(), setting.gridCols(), setting.block(), warmUps)
                .underOpenMpi(2);
    }
}
