package tessera.launch.transport;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.Spmd;
import tessera.launch.Cli;
import tessera.launch.Command;

/** The packaged product factorizes and fits on every transport as it does on one embedded rank. */
class NumericsIT {
    private static final Path PENGUINS = Cli.ROOT.resolve("examples/data/penguins.csv");
    private static final String CLASS_PATH = Cli.ROOT.resolve("launch/target/tessera/lib/tessera.jar")
            + File.pathSeparator
            + Cli.ROOT.resolve("launch/target/test-classes");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "embedded, 2, unshare",
        "embedded, 3, unshare",
        "embedded, 5, unshare",
        "openmpi, 1, mpirun.openmpi",
        "openmpi, 2, mpirun.openmpi",
        "openmpi, 3, mpirun.openmpi",
        "openmpi, 5, mpirun.openmpi",
        "mpich, 2, mpirun.mpich",
        "mpich, 3, mpirun.mpich",
        "multicore, 1, mpjrun",
        "multicore, 2, mpjrun",
        "multicore, 3, mpjrun",
        "multicore, 5, mpjrun",
        "niodev, 1, mpjrun",
        "niodev, 2, mpjrun",
        "niodev, 3, mpjrun",
        "niodev, 5, mpjrun"
    })
    void givesTheSameAnswers(String transport, int ranks, String program) {
        Command.require(program);
        String output = Command.of(Cli.ROOT.resolve("comm/src/test/sh/launch"), folder, transport, ranks, CLASS_PATH)
                .with(Numerics.class.getName(), PENGUINS)
                .env("JAVA_HOME", System.getProperty("java.home"))
                .run()
                .succeeded();
        assertTrue(output.contains("OpenBLAS"), output);
        List<String> fits =
                output.lines().filter(line -> line.startsWith("fit ")).toList();
        assertEquals(1, fits.size(), output);
        String[] actual = fits.getFirst().split(" ", -1);
        double[] expected =
                Spmd.local(1, world -> Numerics.fit(world, PENGUINS)).getFirst();
        assertEquals(expected.length + 1, actual.length, output);
        for (int k = 0; k < expected.length; k++) {
            assertEquals(expected[k], Double.parseDouble(actual[k + 1]), 1e-10 * Math.abs(expected[k]), output);
        }
    }
}
