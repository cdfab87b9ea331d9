package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Cli;
import tessera.launch.Outcome;

class GroupedGlmTest {
    @TempDir
    Path folder;

    private final List<String> rows = new ArrayList<>();
    private Path data;

    /** Three groups and a missing key: fewer groups than seven ranks. */
    @BeforeEach
    void writeData() throws IOException {
        for (int row = 0; row < 240; row++) {
            rows.add(List.of("b", "a", "007", "").get(row % 4) + "," + row % 11 + "," + "uvw".charAt(row % 3) + ","
                    + row % 7 % 2);
        }
        data = write("data.csv", rows.stream());
    }

    private Path write(String name, Stream<String> lines) throws IOException {
        return Files.write(
                folder.resolve(name), Stream.concat(Stream.of("g,x,f,y"), lines).toList());
    }

    private static Outcome glm(Path file, Object... options) {
        return Cli.run(Stream.concat(
                        Stream.of("glm", file, "--formula", "y ~ x + f", "--family", "binomial"), Stream.of(options))
                .toArray());
    }

    @Test
    void outputsAreTheSameBytesOnAnyRanks() throws IOException {
        var seen = new ArrayList<List<String>>();
        for (int ranks : new int[] {1, 2, 3, 7}) {
            Path set = folder.resolve(ranks + ".json");
            seen.add(List.of(
                    glm(data, "--by", "g", "-n", ranks, "--save", set, "--ratios")
                            .succeeded(),
                    glm(data, "--by", "g", "-n", ranks, "--format", "json").succeeded(),
                    Files.readString(set),
                    Cli.run("predict", set, data, "--se", "--keep", "g", "-n", ranks)
                            .succeeded()));
            assertEquals(seen.getFirst(), seen.getLast());
        }
        assertTrue(seen.getFirst()
                .getFirst()
                .startsWith("g,status,term,estimate,std_error,statistic,p_value,conf_low,conf_high,ratio,"));
    }

    @Test
    void badGroupsGetAStatusAndLoseNoOther() throws IOException {
        rows.addAll(List.of("apart,1,u,0", "apart,2,v,0", "apart,3,u,1", "apart,4,v,1"));
        Outcome separated = glm(write("apart.csv", rows.stream()), "--by", "g");
        assertEquals(3, separated.status());
        assertTrue(separated.out().contains("\napart,separated,x,"));
        assertTrue(separated.out().contains("pass --firth"));

        rows.addAll(List.of("bad,1,u,7", "bad,2,v,0"));
        Path set = folder.resolve("set.json");
        Outcome failed = glm(write("bad.csv", rows.stream()), "--by", "g", "--save", set, "-n", 3);
        assertEquals(1, failed.status());
        failed.saidOnce(
                "1 of 6 groups failed:\n  g=bad: ", "line 246", "5 of the 6 groups, with limiting models for 1");
        assertEquals(
                separated.out().lines().toList(),
                failed.out()
                        .lines()
                        .filter(row -> !row.startsWith("bad,failed,"))
                        .toList());

        Outcome predicted =
                Cli.run("predict", set, write("new.csv", Stream.of("new,0,u,", "a,0,u,", "apart,0,u,", "a,,u,")));
        assertTrue(predicted.succeeded().matches("prediction\n\"\"\n0\\.[0-9]+\n0\n\"\"\n"), predicted::out);
        predicted.saidOnce("no model for the group: 1, such as g=new in line 2", "a missing predictor: 1");
        Cli.run("predict", set, folder.resolve("new.csv"), "--unseen", "error").failed(1, "g=new in line 2");
        Cli.run("predict", set, write("digits.csv", Stream.of("007,0,u,"))).succeeded();
    }

    @Test
    void mistakesAreExplainedOnce() throws IOException {
        glm(data, "--by", "h").failed(1, "no column 'h'");
        glm(data, "--by", "g", "--report", folder.resolve("r.html")).failed(2, "cannot go with --by");
        Cli.run("glm", data, "--formula", "y ~ z", "--by", "g").failed(1, "no column 'z'");
    }
}
