package tessera.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.jobs.EachRun.over;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultFilesTest {
    @TempDir
    Path folder;

    /** By their names below the folder, without those of standard error and of the job's number. */
    private Map<String, String> outputs() throws IOException {
        var contents = new TreeMap<String, String>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                if (!file.toString().matches(".*(err|seq)")) {
                    contents.put(folder.relativize(file).toString(), Files.readString(file));
                }
            }
        }
        return contents;
    }

    /** The first job ends last, and still has the place. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void noJobOverwritesAnother(int ranks) throws IOException {
        Each each = over("[ {#} = 1 ] && sleep 0.2; echo {}", "2023/jan.txt", "2024/jan.txt", "feb.txt", "feb.err.txt");
        EachRun.on(ranks, each.withResults(folder + "/{/.}").withKeepOrder().withSlots(Slots.of(4)))
                .ended(
                        2,
                        "2024/jan.txt\nfeb.err.txt\n",
                        "job 2 (2024/jan.txt): its output is printed",
                        folder + "/jan, belongs to job 1",
                        "belongs to job 3");
        assertEquals(Map.of("jan", "2023/jan.txt\n", "feb", "feb.txt\n"), outputs());
    }

    @Test
    void equalItemsAndSlotsAndLinksDoNotShareAPlace() throws IOException {
        Each each = over("echo {#}", "a", "a").withSlots(Slots.of(1));
        EachRun.of(each.withResults(folder + "/equal")).ended(1, "2\n", "Put {#} in the name");
        EachRun.of(each.withResults(folder + "/none").withItemsPerJob(0)).ended(1, "2\n");
        EachRun.of(each.withResults(folder + "/slot{%}")).ended(1, "2\n");
        Files.createSymbolicLink(folder.resolve("2"), Files.createDirectory(folder.resolve("1")));
        EachRun.of(each.withResults(folder + "/{#}/out")).ended(1, "2\n");
        assertEquals(List.of("1\n", "1\n", "1\n", "1\n"), List.copyOf(outputs().values()));
    }

    @Test
    void aJobsOutputDoesNotReplaceItsInput() throws IOException {
        Path input = Files.writeString(folder.resolve("in"), "data\n");
        EachRun.of(over("wc -l <", input).withResults(folder + "/{/}")).ended(1, "1\n", "the job's own item");
        assertEquals("data\n", Files.readString(input));
    }

    @Test
    void outputThatCannotBeStoredIsPrinted() throws IOException {
        EachRun.of(over("echo", "d", "d/x", "e/y", "e")
                        .withResults(folder + "/{}")
                        .withSlots(Slots.of(1)))
                .ended(2, "d/x\ne\n", folder + "/d: a file of that name is in the way");
        assertEquals(Map.of("d", "d\n", "e/y", "e/y\n"), outputs());
    }

    @Test
    void noItemLeavesTheResultsFolder() throws IOException {
        for (String name : List.of("a/b/tree", "a/b/named/{}/")) {
            Each each = over("echo", "..", ".", "../..", "", "/x", "y".repeat(300), "y".repeat(301));
            EachRun.of(each.withResults(folder + "/" + name)).succeeded();
        }
        Set<String> stored = outputs().keySet();
        assertEquals(2 * 7, stored.size());
        assertTrue(stored.stream().allMatch(name -> name.matches("a/b/(tree/1|named)/.*stdout")), stored::toString);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aRunResumesFromCompleteResults(int ranks) throws IOException {
        EachRun.on(ranks, over("echo old", "a", "b").withResults(folder + "/{}"))
                .succeeded();
        Files.delete(folder.resolve("b.seq"));
        Each again = over("echo new", "a", "b", "c").withResults(folder + "/{}");
        EachRun.on(ranks, again.withResume(Each.Resume.UNFINISHED)).succeeded();
        assertEquals(Map.of("a", "old a\n", "b", "new b\n", "c", "new c\n"), outputs());
    }
}
