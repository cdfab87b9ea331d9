package tessera.jobs;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tessera.comm.schedule.Dispatcher;
import tessera.jobs.process.ChildProcesses;
import tessera.jobs.process.ScratchFolder;
import tessera.jobs.shell.JobScript;

/**
 * Runs one rank's jobs, and sends their output to rank 0. A job writes to files and not to pipes, so it never waits for us,
 * and what it leaves in the background cannot write into another job's output. A watchdog thread enforces the time limit,
 * and looks out for a full disk, which many programs ignore.
 */
final class JobRunner implements Dispatcher.Work, AutoCloseable {
    private static final int CHUNK_BYTES = 256 << 10;
    private static final int SECTOR_BYTES = 512;
    private static final int QUICK_MILLIS = 10;
    private static final Set<StandardOpenOption> READ_AND_WRITE =
            Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE);
    private static final Duration WATCHDOG_PERIOD = Duration.ofMillis(20);

    private static final class Attempt {
        final long job;
        final JobShell shell;
        final long start = System.nanoTime();
        final CompletableFuture<Boolean> terminated = new CompletableFuture<>();

        Attempt(long job, JobShell shell) {
            this.job = job;
            this.shell = shell;
        }
    }

    private final ChildProcesses children;
    private final boolean announcesStarts;
    private final Queue<JobShell> idle = new ConcurrentLinkedQueue<>();

    /** Whoever removes an attempt decides its fate: its own thread when it ends, or the watchdog, which kills it. */
    private final Set<Attempt> running = ConcurrentHashMap.newKeySet();

    private final Thread watchdog;
    private volatile long limitNanos;

    /** Once the disk has been full, no output of a running job can be trusted. */
    private volatile @Nullable IOException scratchFailure;

    JobRunner(ChildProcesses children, EachSettings settings) {
        this.children = children;
        announcesStarts = settings.delay.isPositive();
        limitNanos = settings.timeout.map(Duration::toNanos).orElse(Long.MAX_VALUE);
        watchdog = Thread.ofPlatform().daemon().name("watchdog").start(this::watch);
    }

    /** The notice that sets the time limit of all jobs, running or not. Zero kills them all. */
    static byte[] limitNotice(Duration limit) {
        return ByteBuffer.allocate(Long.BYTES).putLong(limit.toNanos()).array();
    }

    @Override
    public void hear(byte[] notice) {
        limitNanos = ByteBuffer.wrap(notice).getLong();
    }

    @Override
    public byte[] run(byte[] job, Consumer<byte[]> reports) {
        JobScript script = JobScript.decode(job);
        Path out = children.scratch().newFile();
        Path err = children.scratch().newFile();
        JobShell shell = idle.poll();
        try {
            shell = shell == null ? new JobShell(children, script.program()) : shell;
        } catch (IOException e) {
            return end(script, JobExit.of(JobExit.Kind.LOST, String.valueOf(e.getMessage())));
        }
        if (announcesStarts) {
            reports.accept(OutputChunk.empty(script.job(), Optional.empty()).encode());
        }
        JobExit exit = attempt(shell, script, out, err);
        try {
            return send(script.job(), exit, out, err, reports);
        } catch (IOException e) {
            // The files stay, so that the other ranks of this node find the disk full too.
            return end(
                    script,
                    exit.failed(JobExit.Kind.NO_ROOM, ScratchFolder.failure(e).problem()));
        }
    }

    private static byte[] end(JobScript script, JobExit exit) {
        return OutputChunk.empty(script.job(), Optional.of(exit)).encode();
    }

    private JobExit attempt(JobShell shell, JobScript script, Path out, Path err) {
        var attempt = new Attempt(script.job(), shell);
        running.add(attempt);
        JobExit exit = shell.run(script, out, err);
        if (!running.remove(attempt)) {
            var _ = attempt.terminated.join();
            return exit.failed(JobExit.Kind.TIMED_OUT, "timed out");
        }
        if (exit.kind() != JobExit.Kind.LOST) {
            idle.add(shell);
        }
        return exit;
    }

    /** Passes on all chunks of the output but the last, and returns that. Throws if a write of the job may have failed. */
    private byte[] send(long job, JobExit exit, Path out, Path err, Consumer<byte[]> reports) throws IOException {
        IOException earlier = scratchFailure;
        if (earlier != null) {
            throw earlier;
        }
        try (FileChannel outFile = FileChannel.open(out, READ_AND_WRITE);
                FileChannel errFile = FileChannel.open(err, READ_AND_WRITE)) {
            long outSize = outFile.size();
            long errSize = errFile.size();
            // A probe would slow the quickest jobs. They get one only if their output ends on a sector's boundary.
            if (exit.millis() >= QUICK_MILLIS || Math.max(outSize, errSize) % SECTOR_BYTES == 0 || outSize == 0) {
                ScratchFolder.probe(outSize >= errSize ? outFile : errFile, Math.max(outSize, errSize));
            }
            Files.delete(out);
            Files.delete(err);
            for (long at = 0; ; at += CHUNK_BYTES) {
                boolean last = Math.max(outSize, errSize) - at <= CHUNK_BYTES;
                Optional<JobExit> end = last ? Optional.of(exit) : Optional.empty();
                byte[] chunk =
                        new OutputChunk(job, next(outFile, outSize - at), next(errFile, errSize - at), end).encode();
                if (last) {
                    return chunk;
                }
                reports.accept(chunk);
            }
        }
    }

    private static byte[] next(FileChannel file, long left) throws IOException {
        var bytes = ByteBuffer.allocate(Math.clamp(left, 0, CHUNK_BYTES));
        while (bytes.hasRemaining()) {
            if (file.read(bytes) < 0) {
                throw new EOFException("a file was cut while it was read");
            }
        }
        return bytes.array();
    }

    private void watch() {
        try {
            while (true) {
                Thread.sleep(WATCHDOG_PERIOD);
                running.forEach(this::enforceLimit);
                try {
                    children.scratch().requireRoom();
                } catch (IOException e) {
                    scratchFailure = e;
                }
            }
        } catch (InterruptedException _) {
            // The run is over.
        }
    }

    private void enforceLimit(Attempt attempt) {
        if (System.nanoTime() - attempt.start > limitNanos && running.remove(attempt)) {
            Thread.ofPlatform().daemon().start(() -> {
                try {
                    attempt.shell.terminate(attempt.job);
                } finally {
                    attempt.terminated.complete(true);
                }
            });
        }
    }

    @Override
    public void close() {
        watchdog.interrupt();
    }
}
