package tessera.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.jobs.EachRun.over;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Spmd;

class EachTest {
    @TempDir
    Path folder;

    private static Object[] upTo(int last) {
        return IntStream.rangeClosed(1, last).boxed().toArray();
    }

    @Test
    void theStatusCountsFailuresUpTo101() {
        EachRun.of(over("false", upTo(103))).ended(101, "", "103 of 103 jobs failed:", "job 17 (17): exit status 1");
        EachRun.of(over("false", 1).withoutFailureReport()).ended(1, "");
    }

    @Test
    void aListSavedOnWindowsGivesTheSameItems() throws IOException {
        Path list = Files.writeString(folder.resolve("list"), "\uFEFFa\r\nb\r\n");
        Each each = Each.of("echo {}.").over(ItemSource.lines(list)).withKeepOrder();
        assertEquals("a.\nb.\n", EachRun.of(each).succeeded());
        assertEquals("\uFEFFa\r\nb\r\n.\n", EachRun.of(each.withNulDelimiter()).succeeded());
        Files.writeString(list, "a\rb\r");
        EachRun.of(each).ended(255, "", "carriage returns");
        Files.writeString(list, "a\nb\n", StandardCharsets.UTF_16);
        EachRun.of(each).ended(255, "", "is UTF-16");
    }

    @Test
    void longOutputsDoNotInterleave() {
        String out = EachRun.of(over("yes {} | head -n 400000", upTo(6)).withSlots(Slots.of(6)))
                .succeeded();
        assertEquals(6 * 800_000, out.length());
        IntStream.rangeClosed(1, 6).forEach(job -> assertTrue(out.contains((job + "\n").repeat(400_000))));
    }

    @Test
    void slotsArePerNodeAndNotPerRank() {
        String alone = "mkdir " + folder + "/lock && sleep 0.02 && rmdir " + folder + "/lock";
        EachRun.of(over(alone, upTo(6)).withItemsPerJob(0).withSlots(Slots.of(1)))
                .succeeded();
    }

    /** A job holds a lock named after its slot, and the first five wait for each other. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void runningJobsHaveDifferentSlots(int ranks) {
        String command = "cd " + folder + "; mkdir lock{%} || exit; touch m{#};"
                + " until [ $(ls m* | wc -l) -ge 5 ]; do sleep 0.01; done;"
                + " [ {%}.{#} = $PARALLEL_JOBSLOT.$PARALLEL_SEQ ] && echo {%} && rmdir lock{%}";
        String out = EachRun.on(ranks, over(command, upTo(12)).withSlots(Slots.of(5)))
                .succeeded();
        assertEquals(Set.of("1", "2", "3", "4", "5"), out.lines().collect(Collectors.toSet()));
    }

    @Test
    void everyJobHasAShellOfItsOwnIfItCouldTell() {
        for (String command : List.of("echo $$ {}", "eval {}", "sh -c {}")) {
            String out = EachRun.of(
                            over(command, "echo $$", "echo $$", "echo $$").withSlots(Slots.of(1)))
                    .succeeded();
            assertEquals(3, out.lines().distinct().count(), out);
        }
        EachRun killed = EachRun.of(over("sh -c {}", "kill -9 $$", "echo fine"));
        killed.ended(1, "fine\n");
        assertEquals("1 of 2 jobs failed:\n  job 1 (kill -9 $$): exit status 137\n", killed.err());
    }

    @Test
    void aDryRunRunsAndWritesNothing() throws IOException {
        Each each = over("touch", folder + "/made").withResults(folder + "/out").withJobLog(folder.resolve("log"));
        assertEquals(
                "touch " + folder + "/made\n", EachRun.of(each.withDryRun()).succeeded());
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(), files.toList());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void aClosedOutputFailsTheRunAndLeavesItsJobsToBeResumed(int ranks) {
        var oneLine = new OutputStream() {
            private boolean closed;

            @Override
            public void write(int octet) throws IOException {
                if (closed) {
                    throw new IOException("Broken pipe");
                }
                closed = octet == '\n';
            }
        };
        Each each = over("echo", upTo(20)).withKeepOrder().withJobLog(folder.resolve("log"));
        Each cut = each.withOutput(new PrintStream(oneLine), new PrintStream(OutputStream.nullOutputStream()));
        Each.Result result = Spmd.local(ranks, cut::run).getFirst();
        assertEquals(141, result.exitStatus());
        assertTrue(result.stopReason().orElseThrow().contains("Standard output is closed"));
        assertEquals(
                IntStream.rangeClosed(2, 20).mapToObj(job -> job + "\n").collect(Collectors.joining()),
                EachRun.on(ranks, each.withResume(Each.Resume.UNFINISHED)).succeeded());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void aTimeoutKillsAllOfAJobAndNoOther(int ranks) throws IOException {
        String command = "cd " + folder + "; [ {} = quick ] && exec echo done; trap '' TERM;"
                + " (sleep 600 & echo $! >orphan); sleep 600 & echo $! >child; echo started; wait";
        Each each = over(command, "slow", "quick", "quick").withKeepOrder().withTimeout(Duration.ofMillis(1500));
        EachRun.on(ranks, each.withSlots(Slots.of(ranks == 1 ? 1 : 2)))
                .ended(1, "started\ndone\ndone\n", "job 1 (slow): timed out");
        assertEnds("orphan");
        assertEnds("child");
    }

    /** A dead process that nobody has reaped has no command. */
    private void assertEnds(String pidFile) throws IOException {
        long pid = Long.parseLong(Files.readString(folder.resolve(pidFile)).strip());
        while (ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent()) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    @Test
    void aRelativeTimeoutFollowsTheJobsThatSucceeded() {
        EachRun.of(over("sleep", 0, 0, 0, 600).withRelativeTimeout(3)).ended(1, "", "job 4 (600): timed out");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void haltingNowKillsTheJobsOfAllRanksAndKeepsWhatHasFinished(int ranks) throws IOException {
        Path log = folder.resolve("log");
        String command =
                "cd " + folder + "; echo {}; if [ {} != 2 ]; then echo $$ >t{}; mv t{} pid{}; exec sleep 600; fi;"
                        + " until [ -e pid1 -a -e pid3 -a -e pid4 ]; do sleep 0.01; done; exit 9";
        Each each =
                over(command, upTo(6)).withSlots(Slots.of(4)).withKeepOrder().withJobLog(log);
        EachRun.on(ranks, each.withHalt(Halt.parse("now,fail=1")))
                .ended(9, "2\n", "Halted after job 2 (2). Jobs cut short: 3. Jobs not started: 2 of 6.");
        for (String job : List.of("pid1", "pid3", "pid4")) {
            assertEnds(job);
        }
        assertEquals(
                List.of(2L), JobLog.read(log).stream().map(JobLog.Entry::job).toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void haltingSoonLetsRunningJobsFinish(int ranks) {
        Path log = folder.resolve("log");
        String command = "[ {} = 2 ] && exit 9; until grep -q ^2 " + log + "; do sleep 0.01; done; echo {}";
        Each each = over(command, upTo(4)).withSlots(Slots.of(2)).withJobLog(log);
        EachRun.on(ranks, each.withHalt(Halt.parse("soon,fail=1"))).ended(9, "1\n", "Jobs not started: 2 of 4.");
    }

    /** The item says on which attempt the job succeeds. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void onlyTheLastAttemptCounts(int ranks) {
        Path log = folder.resolve("log");
        String command = "cd " + folder + "; echo >>n{}; echo {}:$(wc -l <n{}); [ $(wc -l <n{}) -eq {} ]";
        EachRun.on(ranks, over(command, 1, 3, 4).withAttempts(3).withKeepOrder().withJobLog(log))
                .ended(1, "1:1\n3:3\n4:3\n", "1 of 3 jobs failed");
        assertEquals(
                List.of(true, true, false),
                JobLog.read(log).stream().map(JobLog.Entry::succeeded).toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 7})
    void theDelayHoldsBetweenAllRanks(int ranks) throws IOException {
        Path log = folder.resolve("log");
        long before = System.currentTimeMillis();
        Each each = over("true", upTo(4)).withSlots(Slots.of(4)).withDelay(Duration.ofMillis(100));
        EachRun.on(ranks, each.withJobLog(log).withKeepOrder()).succeeded();
        List<String> lines = Files.readAllLines(log);
        for (int job = 1; job <= 4; job++) {
            double start = 1000 * Double.parseDouble(lines.get(job).split("\t", -1)[2]);
            assertTrue(start - before >= 100 * (job - 1) - 1, lines::toString);
        }
    }
}
