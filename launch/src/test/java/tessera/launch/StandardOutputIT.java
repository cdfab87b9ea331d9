package tessera.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Output that cannot be written is never a success. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "Only Linux has /dev/full.")
class StandardOutputIT {
    private static final String PROGRAM = """
            import java.nio.file.*;
            import tessera.comm.Spmd;

            void main(String[] args) {
                String act = args[args.length - 1];
                Spmd.run(args, (world, _) -> {
                    if (act.equals("once")) {
                        world.println("a result");
                    }
                    if (act.equals("endless") && world.rank() == world.size() - 1) {
                        world.onFailure(() -> Path.of("draft").toFile().delete());
                        Files.writeString(Path.of("draft"), "");
                        while (true) {
                            System.out.println("more");
                            Thread.sleep(1);
                        }
                    }
                    if (act.equals("close") && world.rank() == 0) {
                        try (var out = new PrintWriter(System.out)) {
                            out.println("a result");
                        }
                    }
                    world.barrier();
                });
                if (act.equals("after")) {
                    System.out.print("a result");
                    System.exit(0);
                }
                if (act.equals("late")) {
                    var threads = Executors.newSingleThreadScheduledExecutor();
                    threads.schedule(() -> System.out.println("a result"), 200, TimeUnit.MILLISECONDS);
                    threads.shutdown();
                }
            }
            """;

    @TempDir
    static Path folder;

    @BeforeAll
    static void write() throws IOException {
        Files.writeString(folder.resolve("P.java"), PROGRAM);
        Files.writeString(folder.resolve("once.jsh"), "world.println(1)\nworld.println(2)\n");
        Files.writeString(folder.resolve("endless.jsh"), "while (true) world.println(\"more\");\n");
        Files.writeString(folder.resolve("a.csv"), "x,y\n1,2\n");
    }

    private static Outcome run(String words, String sink) {
        if (words.contains("--via")) {
            Command.require(words.contains("mpj") ? "mpjrun" : "mpirun.openmpi");
        }
        return Command.of("bash", "-o", "pipefail", "-c", "\"$0\" " + words + sink, Cli.TESSERA)
                .env("TESSERA_MPIRUN", "mpirun.openmpi")
                .in(folder)
                .run();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run -n 1 P.java once",
                "run -n 5 P.java endless",
                "run -n 2 P.java after",
                "run -n 2 P.java late",
                "run -n 2 --via mpi P.java once",
                "run -n 3 --via mpj P.java once",
                "shell -n 3 once.jsh",
                "shell -n 2 --via mpj once.jsh",
                "convert -n 3 a.csv -",
                "convert -n 2 --via mpj a.csv -",
                "--help"
            })
    void aFullDiskIsSaidOnce(String words) {
        assertEquals(
                new Outcome(1, "", "Cannot write the results to standard output. Is the disk full?\n"),
                run(words, " >/dev/full"));
        assertFalse(Files.exists(folder.resolve("draft")));
    }

    @Test
    void aProgramMayCloseItsOutput() {
        assertEquals(new Outcome(0, "a result\n", ""), run("run -n 2 --via mpi P.java close", ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run -n 3 P.java endless",
                "run -n 2 --via mpi P.java endless",
                "run -n 2 --via mpj P.java endless",
                "shell -n 2 endless.jsh"
            })
    void aClosedPipeEndsTheJobQuietly(String words) {
        assertEquals(new Outcome(1, "more\n", ""), run(words, " | head -n 1"));
        assertFalse(Files.exists(folder.resolve("draft")));
    }
}
