package tessera.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static tessera.jobs.EachRun.over;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobLogTest {
    @TempDir
    Path folder;

    private Each logged(String command, Object... items) {
        return over(command, items).withKeepOrder().withJobLog(folder.resolve("log"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void aResumedRunDoesWhatIsLeft(int ranks) {
        EachRun.on(ranks, logged("echo {}; [ {} != b ]", "a", "b", "c")).ended(1, "a\nb\nc\n");
        Each longer = logged("echo {}; [ {} != b ]", "a", "b", "c", "d\ne");
        EachRun.on(ranks, longer.withResume(Each.Resume.UNFINISHED)).ended(0, "d\ne\n", "shows 1 failed");
        Each mended = logged("echo {}", "a", "b", "c", "d\ne").withResume(Each.Resume.FAILED);
        EachRun.on(ranks, mended).ended(0, "b\n", "Job 1 is skipped, though the job log has another command");
        EachRun.on(ranks, mended).ended(0, "");
        assertEquals(5, JobLog.read(folder.resolve("log")).size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"a new b c", "a c", "new a b c", "a b new c"})
    void itemsThatHaveShiftedAreNotSkippedByNumber(String items) {
        EachRun.of(logged("echo", "a", "b", "c")).succeeded();
        EachRun.of(logged("echo", (Object[]) items.split(" ")).withResume(Each.Resume.UNFINISHED))
                .ended(255, "", "The items have changed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo", "echo '{}' \"{/.}\".out"})
    void aReplacedItemIsNotSkipped(String command) {
        EachRun.of(logged(command, "2023/a", "2023/b")).succeeded();
        EachRun.of(logged(command, "2023/a", "2024/b").withResume(Each.Resume.UNFINISHED))
                .ended(255, "", "is now job 2, and the log has");
    }

    @Test
    void aNewItemThatJoinsAFinishedJobIsNotSkipped() {
        EachRun.of(logged("echo", "a", "b", "c").withItemsPerJob(2)).succeeded();
        EachRun.of(logged("echo", "a", "b", "c", "d").withItemsPerJob(2).withResume(Each.Resume.UNFINISHED))
                .ended(255, "", "the log has `echo c`");
    }

    @Test
    void aCommandThatHasLostAnOptionStillResumes() {
        EachRun.of(logged("echo -n {} run_{} --debug", "a b")).succeeded();
        EachRun.of(logged("echo {} run_{}", "a b", "c").withResume(Each.Resume.UNFINISHED))
                .ended(0, "c run_c\n", "Job 1 is skipped");
    }

    @Test
    void equalItemsHaveNotShifted() {
        EachRun.of(logged("echo", "a", "a")).succeeded();
        EachRun.of(logged("echo", "a", "a", "a").withResume(Each.Resume.UNFINISHED))
                .ended(0, "a\n");
    }

    @Test
    void aLineThatACrashCutShortIsDropped() throws IOException {
        Path log = folder.resolve("log");
        EachRun.of(logged("echo", "a", "b")).succeeded();
        String whole = Files.readString(log);
        Files.writeString(log, whole.substring(0, whole.lastIndexOf("\t0\t0\t")));
        EachRun.of(logged("echo", "a", "b").withResume(Each.Resume.UNFINISHED)).ended(0, "b\n");
        assertEquals(
                List.of(1L, 2L),
                JobLog.read(log).stream().map(JobLog.Entry::job).toList());
    }

    @Test
    void aFileThatIsNoLogIsLeftAsItIs() throws IOException {
        Path log = Files.writeString(folder.resolve("log"), "12");
        EachRun.of(logged("echo", "a").withResume(Each.Resume.FAILED)).ended(255, "", "not a line of a job log");
        assertEquals("12", Files.readString(log));
    }

    @Test
    void nothingRunsIfTheLogCannotBeWritten() {
        EachRun.of(over("echo", "a").withJobLog(folder.resolve("none/log"))).ended(255, "", "Cannot write");
    }

    @Test
    void aJobWhoseShellDiedIsLeftToBeResumed() {
        Path once = folder.resolve("once");
        Each each = logged("if mkdir " + once + " 2>&-; then kill -9 $PPID; else echo {}; fi", "a");
        EachRun.of(each).ended(1, "", "the shell that started it was killed");
        EachRun.of(each.withResume(Each.Resume.UNFINISHED)).ended(0, "a\n");
    }
}
