package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Cli;
import tessera.launch.Command;
import tessera.launch.Outcome;

class FormatsIT {
    private static final Path FIXTURES = Cli.ROOT.resolve("io/src/test/fixtures");

    @TempDir
    Path folder;

    @Test
    void theCheckpointExampleResumesAfterKill9OnOtherRanks() throws Exception {
        Command example = Command.of(Cli.TESSERA, "run", "examples/Checkpoint.java", folder, Long.MAX_VALUE, "-n", 2);
        Outcome killed;
        try (var job = example.start()) {
            job.awaitOutput("saved step 20");
            job.process().destroyForcibly();
            killed = job.await(Duration.ofSeconds(10));
        }
        assertEquals(128 + 9, killed.status());
        long saved = Long.parseLong(killed.out().lines().toList().getLast().replaceAll("\\D", ""));

        List<String> lines = Cli.process("run", "examples/Checkpoint.java", folder, saved + 15, "-n", 3)
                .succeeded()
                .lines()
                .toList();
        // The kill may have come between a checkpoint and the line that announces it.
        assertTrue(
                List.of("starting from step " + saved, "starting from step " + (saved + 10))
                        .contains(lines.getFirst()),
                lines::toString);
        assertEquals("matches the closed form: true", lines.getLast());
    }

    @Test
    void everyLibraryIsPackagedAndSilent() {
        String pipeline = """
                set -o pipefail
                "$0" convert "$1/h5py/latest.h5:/table" - --output-format parquet -n 2 |
                "$0" convert - - --input-format parquet --output-format arrows --compression zstd -n 3 |
                "$0" convert - - --input-format arrows -n 2
                """;
        Outcome outcome =
                Command.of("bash", "-c", pipeline, Cli.TESSERA, FIXTURES).run();
        assertEquals("id,ok,site,y\n9007199254740993,TRUE,café,1.5\n2,FALSE,,\n3,TRUE,west,3\n", outcome.succeeded());
        assertEquals("", outcome.err());
    }
}
