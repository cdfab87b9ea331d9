package tessera.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileIT {
    private static final String PROGRAM = """
            void main(String[] args) {
                tessera.comm.Spmd.run(args, (world, _) -> {
                    var a = tessera.dmat.DdMatrix.normal(tessera.grid.Grid.of(world), 512, 512, 1);
                    world.measure("my \\"step\\"", 0, () -> a.mult(a).mult(a));
                });
            }
            """;

    @Test
    void theTableAndTheTimelineShowEachOperationOnEachRank(@TempDir Path folder) throws IOException {
        Path program = Files.writeString(folder.resolve("Product.java"), PROGRAM);
        Path trace = Files.createFile(folder.resolve("trace.json"));
        Path link = Files.createSymbolicLink(folder.resolve("latest.json"), trace);
        Outcome outcome = Cli.process("run", "-n", "2", "--profile", "--trace", link.toString(), program.toString());
        assertEquals(0, outcome.status(), outcome.err());
        assertEquals("", outcome.out());

        // In each of two products, a rank receives the other's half of the left factor.
        List<String> table = outcome.err().lines().toList();
        assertTrue(table.get(5).matches("my \"step\" > multiply +0 +2( +[0-9.]+){3} +2\\.097 .*"), outcome.err());
        assertTrue(table.get(6).matches(" +1 +2( +[0-9.]+){3} +2\\.097 .*"), outcome.err());

        List<String> events = Files.readAllLines(trace);
        assertEquals(
                4,
                events.stream()
                        .filter(e -> e.matches(".*\"multiply\".*\"bytes_received\":1048576,.*"))
                        .count());
        assertEquals(
                2,
                events.stream()
                        .filter(e -> e.contains("\"my \\u0022step\\u0022\""))
                        .count());
    }

    @Test
    void aTraceThatCannotBeWrittenIsRefusedBeforeTheWork(@TempDir Path folder) throws IOException {
        Path data = Files.writeString(folder.resolve("data.csv"), "x\n1\n");
        Outcome outcome = Cli.process("describe", data.toString(), "--trace", folder + "/missing/trace.json");
        outcome.failed(1, "Cannot write the trace");
        assertEquals("", outcome.out());
    }
}
