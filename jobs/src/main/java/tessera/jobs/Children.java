package tessera.jobs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tessera.comm.Cleanup;
import tessera.comm.Communicator;

/**
 * One rank's child processes and their scratch files, none of which outlive the job, however it ends. Children write to
 * files and not to pipes, so one that prints a lot never waits for us. Safe for any thread.
 */
final class Children implements AutoCloseable {
    /** With these, a child that uses MPI itself would try to join our job. */
    private static final Predicate<String> LAUNCHER_VARIABLE = Pattern.compile(
                    "(OMPI_(?!ALLOW_RUN_AS_ROOT)|PMIX?_|HYDRA_|MV2_COMM_|MPI_LOCAL|PALS_).*|SLURM_STEP_(NUM_TASKS|TASKS_PER_NODE)")
            .asMatchPredicate();

    private static final List<String> INHERITED_LAUNCHER_VARIABLES =
            System.getenv().keySet().stream().filter(LAUNCHER_VARIABLE).toList();

    private static final Duration GRACE = Duration.ofMillis(300);
    private static final int ENDED_BY_CTRL_C = 130;

    private final Set<Process> running = ConcurrentHashMap.newKeySet();
    private final ReadWriteLock starting = new ReentrantReadWriteLock();
    private final AtomicLong files = new AtomicLong();
    private final Path folder;
    private final String mark;
    private final Cleanup cleanup;
    private boolean stopped;
    /** Ctrl-C reaches the children too, and can end the last of them before this process hears of it. */
    private volatile boolean interrupted;

    Children(Communicator world) throws IOException {
        folder = Files.createTempDirectory("tessera-jobs");
        mark = "TESSERA_PARENT_" + ProcessHandle.current().pid() + "_"
                + Long.toHexString(System.nanoTime() + world.rank());
        cleanup = world.onFailure(() -> stop(true));
    }

    /** The name for a new scratch file. */
    Path newFile() {
        return folder.resolve(Long.toString(files.incrementAndGet()));
    }

    Process start(ProcessBuilder builder) throws IOException {
        INHERITED_LAUNCHER_VARIABLES.forEach(name -> builder.environment().remove(name));
        builder.environment().put(mark, "");
        starting.readLock().lock();
        try {
            if (stopped) {
                throw new CancellationException();
            }
            Process process = builder.start();
            running.add(process);
            return process;
        } finally {
            starting.readLock().unlock();
        }
    }

    /** Waits for a child's end, and returns its exit status. */
    int await(Process process) {
        try {
            int status = process.waitFor();
            running.remove(process);
            return noted(status);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    /** Takes note of a job's exit status, and returns it. */
    int noted(int status) {
        if (status == ENDED_BY_CTRL_C) {
            interrupted = true;
        }
        return status;
    }

    /** Asks the children and all their descendants to end, and soon after makes them. */
    private synchronized void stop(boolean orphansToo) {
        starting.writeLock().lock();
        try {
            if (stopped) {
                return;
            }
            stopped = true;
        } finally {
            starting.writeLock().unlock();
        }
        List<ProcessHandle> family = withDescendants(Stream.concat(
                running.stream().map(Process::toHandle), orphansToo ? Orphans.marked(mark) : Stream.empty()));
        family.forEach(ProcessHandle::destroy);
        long deadline = System.nanoTime() + GRACE.toNanos();
        while (family.stream().anyMatch(ProcessHandle::isAlive) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(GRACE.toNanos() / 30);
        }
        withDescendants(family.stream().filter(ProcessHandle::isAlive)).forEach(ProcessHandle::destroyForcibly);
        try (Stream<Path> left = Files.list(folder)) {
            for (Path file : left.toList()) {
                Files.deleteIfExists(file);
            }
            Files.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<ProcessHandle> withDescendants(Stream<ProcessHandle> parents) {
        return parents.flatMap(parent -> Stream.concat(Stream.of(parent), parent.descendants()))
                .toList();
    }

    @Override
    public void close() {
        stop(interrupted);
        cleanup.close();
    }
}
