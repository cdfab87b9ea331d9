package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Cli;
import tessera.launch.Command;

/** Fits by group in a heap that holds one wide fit, but not one for each rank. */
class WideGroupsIT {
    /** The first was refused on seven ranks, and those of 1,000 columns did not fit side by side. */
    private static final int[] LEVELS = {1200, 1000, 1000, 1000, 1000, 1000, 1000, 5};

    @TempDir
    Path folder;

    @Test
    void theStatusDoesNotDependOnTheRanks() throws IOException {
        var lines = new ArrayList<>(List.of("g,f,y"));
        for (int group = 0; group < LEVELS.length; group++) {
            for (int row = 0; row < 2 * LEVELS[group]; row++) {
                lines.add(group + ",f" + row / 2 + "," + (row + group) % 7);
            }
        }
        Path data = Files.write(folder.resolve("data.csv"), lines);
        String alone = fit(data, 1);
        String shared = fit(data, 7);
        assertEquals(
                IntStream.of(LEVELS).sum(),
                shared.lines().filter(line -> line.contains(",converged,")).count());
        for (String column : List.of("estimate", "std_error")) {
            assertArrayEquals(Fits.column(alone, column), Fits.column(shared, column), 1e-9);
        }
        assertEquals(narrowGroup(alone), narrowGroup(shared));
    }

    private static String fit(Path data, int ranks) {
        return Command.of(Cli.TESSERA, "glm", data, "--formula", "y ~ f", "--by", "g", "--memory", "128m", "-n", ranks)
                .run()
                .succeeded();
    }

    private static List<String> narrowGroup(String csv) {
        return csv.lines().filter(line -> line.startsWith("7,")).toList();
    }
}
