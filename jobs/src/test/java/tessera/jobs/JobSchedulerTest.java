package tessera.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.comm.Spmd;
import tessera.jobs.process.ChildProcesses;
import tessera.jobs.shell.JobScript;

/** What needs several nodes, with the test in the role of the dispatcher. */
class JobSchedulerTest {
    @TempDir
    Path folder;

    @Test
    void aFailedJobMovesToAnotherNodeAndIsLoggedWithItsHost() throws IOException {
        var settings = new EachSettings();
        settings.command = "echo {%}";
        settings.sources = List.of(ItemSource.of(List.of("a")));
        settings.attempts = 3;
        settings.log = Optional.of(folder.resolve("log"));
        // Ranks 0 and 1 share a node with three slots, and rank 2 has one with two.
        var slots = new SlotTable(new int[] {0, 0, 2}, new int[] {3, 3, 2});
        assertEquals(List.of(2, 1, 2), List.of(slots.count(0), slots.count(1), slots.count(2)));
        Spmd.local(1, world -> {
            try (var children = ChildProcesses.on(world);
                    var scheduler = new JobScheduler(settings, slots, children.scratch())) {
                while (scheduler.nextJob(1).isEmpty()) {
                    LockSupport.parkNanos(1_000_000);
                }
                scheduler.accept(exit(1, "near"));
                assertTrue(scheduler.nextJob(0).isEmpty());
                assertFalse(scheduler.isExhausted());
                assertEquals(
                        4, JobScript.decode(scheduler.nextJob(2).orElseThrow()).slot());
                scheduler.accept(exit(0, "far"));
            }
            return 0;
        });
        assertEquals(
                "1\tfar\t1.500\t     0.250\t0\t0\t0\t0\techo 4",
                Files.readAllLines(folder.resolve("log")).getLast());
    }

    private static byte[] exit(int status, String host) {
        var exit = new JobExit(JobExit.Kind.EXITED, status, host, 1500, 250, "");
        return OutputChunk.empty(1, Optional.of(exit)).encode();
    }

    @Test
    void anAdaptiveDelayShrinksWithSuccessAndGrowsWithFailure() {
        var settings = new EachSettings();
        settings.delay = Duration.ofDays(1);
        settings.adaptsDelay = true;
        var timing = new JobTiming(settings);
        timing.sent(1);
        timing.heardFrom(1);
        assertFalse(timing.mayStart());
        IntStream.range(0, 400).forEach(_ -> timing.ended(new JobExit(JobExit.Kind.EXITED, 0, "", 0, 0, "")));
        assertTrue(timing.mayStart());
        IntStream.range(0, 160).forEach(_ -> timing.ended(new JobExit(JobExit.Kind.EXITED, 1, "", 0, 0, "")));
        assertFalse(timing.mayStart());
    }
}
