package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.launch.Cli;
import tessera.launch.Command;

/** What only a process can show: pipes, a write that the operating system refuses, and a killed rank. */
class FileCommandsIT {
    @TempDir
    Path folder;

    @Test
    void convertWorksInAPipe() {
        assertEquals(
                "a,b\n1.5,x\n2,y\n",
                Command.of(Cli.TESSERA, "convert", "-", "/dev/stdout", "-n", 3)
                        .input("a;b\r\n1,5;x\r\n2;y")
                        .run()
                        .succeeded());
    }

    @Test
    void noFormatThatRunsOutOfRoomLeavesAnythingButTheOldFile() throws IOException {
        List<Path> files = oldFiles("arrow", "arrows", "csv", "csv.gz", "mtx", "mtx.gz", "npy", "parquet", "pq");
        Path program = program("""
                var matrix = tessera.dmat.DdMatrix.normal(tessera.grid.Grid.of(world), 9000, 4, 1);
                for (String file : files) {
                    try {
                        var options = tessera.io.WriteOptions.DEFAULTS;
                        tessera.io.Matrices.write(
                                matrix, Path.of(file), file.endsWith(".pq") ? options.withCompression("none") : options);
                    } catch (tessera.comm.TesseraException e) {
                        world.println(world.allreduce(1, tessera.comm.Op.SUM) + " ranks: " + e.getMessage());
                    }
                }
                """);
        Command.of("bash", "-c", "ulimit -f 128 && exec \"$@\"", "bash", Cli.TESSERA, "run", "-n", 3, program)
                .with(files.toArray())
                .env("LC_ALL", "C.UTF-8")
                .run()
                .succeeded()
                .lines()
                // Snappy, the default for Parquet, finds no room for its native code.
                .forEach(line -> assertTrue(
                        line.matches("3 ranks: Cannot write .*(: File too large|parquet: .*TMPDIR.*)\\."), line));
        assertUntouched(files);
    }

    @Test
    void convertFailsWhenItRunsOutOfRoom() throws IOException {
        Path in = Files.writeString(folder.resolve("in.csv"), "a,b\n" + "1.5,text\n".repeat(20_000));
        List<Path> files = oldFiles("csv");
        Command.of("bash", "-c", "ulimit -f 128 && exec \"$@\"", "bash", Cli.TESSERA, "convert", in, files.getFirst())
                .run()
                .failed(1, "Cannot write " + files.getFirst());
        assertUntouched(files);
    }

    @ParameterizedTest
    @CsvSource({"embedded, 1", "mpi, 0", "mpi, 1"})
    void aRankKilledWhileWritingLeavesTheOldFileAndNothingElse(String via, int victim) throws Exception {
        if (via.equals("mpi")) {
            Command.require("mpirun.openmpi");
        }
        List<Path> files = oldFiles("csv");
        Path program = program("""
                tessera.io.OutputFile.write(world, Path.of(files[0]), output -> output.append(out -> {
                    out.write(new byte[1 << 20]);
                    if (world.rank() == VICTIM) {
                        new ProcessBuilder("sh", "-c", "kill -9 $PPID").start().onExit().join();
                    }
                }));
                """.replace("VICTIM", Integer.toString(victim)));
        Command.of(Cli.TESSERA, "run", "-n", 2, "--via", via, program, files.getFirst())
                .env("TESSERA_MPIRUN", "mpirun.openmpi")
                .run()
                .failed(137);
        // The draft of a killed process is removed by another, a moment later.
        for (int tries = 0; tries < 200 && !outputs().equals(files); tries++) {
            Thread.sleep(50);
        }
        assertUntouched(files);
    }

    private Path program(String body) throws IOException {
        return Files.writeString(folder.resolve("Writing.java"), """
                import java.nio.file.Path;

                public class Writing {
                    public static void main(String[] args) {
                        tessera.comm.Spmd.run(args, (world, files) -> { %s });
                    }
                }
                """.formatted(body));
    }

    private List<Path> oldFiles(String... extensions) throws IOException {
        Path outputs = Files.createDirectory(folder.resolve("out"));
        for (String extension : extensions) {
            Files.writeString(outputs.resolve("old." + extension), "old");
        }
        return outputs();
    }

    private List<Path> outputs() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("out"))) {
            return files.sorted().toList();
        }
    }

    private void assertUntouched(List<Path> files) throws IOException {
        assertEquals(files, outputs());
        for (Path file : files) {
            assertEquals("old", Files.readString(file), file.toString());
        }
    }

    @Test
    void predictNamesStandardInputWhenItLacksAColumn() {
        var model = Cli.ROOT.resolve("glm/src/test/resources/tessera/glm/saved/tessera-glm-1.json");
        Command.of(Cli.TESSERA, "predict", model, "-")
                .input("other,columns\n1,2\n")
                .run()
                .failed(1, "Standard input lacks a column");
    }
}
