package tessera.jobs;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.comm.farm.ProgressListener;
import tessera.comm.schedule.Dispatcher;
import tessera.jobs.process.ScratchFolder;
import tessera.jobs.shell.ByteStrings;
import tessera.jobs.shell.CommandTemplate;
import tessera.jobs.shell.Item;

/** Rank 0's side of {@link Each}: it decides which job starts next and where, which is tried again, and when to stop. */
final class JobScheduler implements Dispatcher.JobQueue, AutoCloseable {
    /** As after SIGPIPE. */
    private static final int OUTPUT_FAILED = 141;

    private static final int ERROR = 255;

    /** Why no more jobs start. */
    private record Stop(int exitStatus, String reason) {}

    private final EachSettings settings;
    private final SlotTable slots;
    private final ScratchFolder scratch;
    private final ProgressListener progress;
    private final JobTiming timing;
    private final JobRecorder recorder;
    private final ItemReader items;
    private final Map<Long, PendingJob> running = new HashMap<>();
    private final List<PendingJob> retries = new ArrayList<>();
    private @Nullable CommandTemplate template;
    private @Nullable Stop stop;
    private boolean kills;
    private boolean killAnnounced;
    private boolean outputIsUnsound;
    private boolean progressEnded;
    private long skipped;
    private long abandoned;

    JobScheduler(EachSettings settings, SlotTable slots, ScratchFolder scratch) {
        this.settings = settings;
        this.slots = slots;
        this.scratch = scratch;
        progress = settings.progress.orElseGet(() -> ProgressListener.onStandardError("jobs"));
        timing = new JobTiming(settings);
        recorder = new JobRecorder(settings, progress, error -> stopWithError(error.problem()));
        items = new ItemReader(settings);
    }

    @Override
    public Optional<byte[]> nextJob(int rank) {
        while (stop == null
                && timing.mayStart()
                && (!settings.halt.needsTotal() || items.total().isPresent())) {
            Optional<PendingJob> job = retryFor(rank).or(() -> nextNewJob(rank));
            if (job.isEmpty()) {
                break;
            }
            Optional<byte[]> script = start(job.get(), rank);
            if (script.isPresent()) {
                return script;
            }
        }
        return Optional.empty();
    }

    /** A failed job waits for a node that has not tried it, until all have. */
    private Optional<PendingJob> retryFor(int rank) {
        for (PendingJob job : retries) {
            if (!job.nodesTried.contains(slots.nodeOf(rank))) {
                retries.remove(job);
                recorder.clearOutput(job);
                return Optional.of(job);
            }
        }
        return Optional.empty();
    }

    private Optional<PendingJob> nextNewJob(int rank) {
        try {
            for (Optional<Item> item = items.poll(); item.isPresent(); item = items.poll()) {
                var job = new PendingJob(item.get().inSlot(slots.lowestFree(rank)), scratch);
                if (recorder.admit(job, template(job))) {
                    return Optional.of(job);
                }
                skipped++;
            }
        } catch (TesseraException e) {
            stopWithError(e.problem());
        }
        return Optional.empty();
    }

    /** The command can be parsed only once the header is known. */
    private CommandTemplate template(PendingJob job) {
        if (template == null) {
            template = new CommandTemplate(
                    ByteStrings.of(settings.command), job.item.header(), settings.itemsPerJob.orElse(0) > 0);
        }
        return template;
    }

    /** Returns the job's script, unless it ends without running. */
    private Optional<byte[]> start(PendingJob job, int rank) {
        job.item = job.item.inSlot(slots.lowestFree(rank));
        if (settings.dryRun) {
            buffer(job, ByteStrings.bytes(template(job).shown(job.item) + "\n"), new byte[0]);
            finish(job, new JobExit(JobExit.Kind.EXITED, 0, "", 0, 0, ""));
            return Optional.empty();
        }
        byte[] script;
        try {
            script = template(job).script(job.item).encode();
        } catch (TesseraException e) {
            finish(job, JobExit.of(JobExit.Kind.REFUSED, e.problem()));
            return Optional.empty();
        }
        job.rank = rank;
        job.ranHere = slots.nodeOf(rank) == slots.nodeOf(0);
        job.attempts++;
        job.nodesTried.add(slots.nodeOf(rank));
        if (job.nodesTried.size() == slots.nodeCount()) {
            job.nodesTried.clear();
        }
        slots.occupy(rank, job.item.slot());
        running.put(job.number(), job);
        timing.sent(job.number());
        return Optional.of(script);
    }

    @Override
    public void accept(byte[] report) {
        OutputChunk chunk = OutputChunk.decode(report);
        PendingJob job = Objects.requireNonNull(running.get(chunk.job()));
        timing.heardFrom(job.number());
        buffer(job, chunk.out(), chunk.err());
        chunk.exit().ifPresent(exit -> endAttempt(job, exit));
    }

    private void buffer(PendingJob job, byte[] out, byte[] err) {
        try {
            job.out.add(out);
            job.err.add(err);
        } catch (IOException e) {
            stopForLackOfRoom(ScratchFolder.failure(e).problem());
        }
    }

    private void endAttempt(PendingJob job, JobExit exit) {
        running.remove(job.number());
        slots.release(job.rank, job.item.slot());
        timing.ended(exit);
        if (exit.kind() == JobExit.Kind.NO_ROOM) {
            stopForLackOfRoom(exit.problem());
        }
        if (outputIsUnsound || (kills && exit.kind() == JobExit.Kind.TIMED_OUT)) {
            abandoned++;
            recorder.abandon(job, template(job));
        } else if (!exit.succeeded() && job.attempts < settings.attempts && stop == null) {
            job.exit = Optional.of(exit);
            retries.add(job);
        } else {
            finish(job, exit);
        }
    }

    private void finish(PendingJob job, JobExit attempt) {
        JobExit exit = recorder.finish(job, attempt, template(job));
        if (stop == null) {
            settings.halt
                    .statusAfter(
                            recorder.finished(),
                            recorder.failed(),
                            items.total().orElse(0),
                            exit.status())
                    .ifPresent(status -> {
                        stop = new Stop(status, "Halted after " + job.name() + ".");
                        kills = settings.halt.killsRunningJobs();
                    });
        }
        if (recorder.outputFailed() && (stop == null || stop.exitStatus == 0)) {
            stop = new Stop(OUTPUT_FAILED, "Standard output is closed or full, so the jobs' output cannot be written.");
        }
    }

    private void stopWithError(String problem) {
        if (stop == null || stop.exitStatus != ERROR) {
            stop = new Stop(ERROR, problem);
        }
    }

    /** Any running job may have lost output, so all are ended and left for a resumed run. */
    private void stopForLackOfRoom(String problem) {
        stopWithError(problem);
        outputIsUnsound = true;
        kills = true;
    }

    @Override
    public Optional<byte[]> nextNotice() {
        showProgress();
        if (!kills) {
            return timing.changedLimit().map(JobRunner::limitNotice);
        }
        boolean isNew = !killAnnounced;
        killAnnounced = true;
        return isNew ? Optional.of(JobRunner.limitNotice(Duration.ZERO)) : Optional.empty();
    }

    private void showProgress() {
        OptionalLong total = items.total();
        if (total.isPresent() && !progressEnded) {
            long done = skipped + recorder.finished();
            progress.update(done, total.getAsLong());
            progressEnded = done == total.getAsLong();
        }
    }

    @Override
    public boolean isExhausted() {
        return stop != null || (items.isExhausted() && retries.isEmpty());
    }

    /** Jobs that were waiting for another attempt when the run stopped end as they last did. */
    @Override
    public void close() {
        items.error().ifPresent(error -> stopWithError(error.problem()));
        items.close();
        retries.forEach(job -> finish(job, job.exit.orElseThrow()));
        recorder.close();
        showProgress();
        progress.hide();
    }

    /** For after {@link #close}. */
    Each.Result result() {
        return new Each.Result(
                recorder.finished(),
                recorder.failures(),
                Optional.ofNullable(stop).map(cause -> cause.reason + leftUndone()),
                stop == null ? Halt.statusForFailures(recorder.failed()) : stop.exitStatus);
    }

    private String leftUndone() {
        long started = skipped + recorder.finished() + abandoned;
        long total = items.total().orElse(-1);
        return (abandoned > 0 ? " Jobs cut short: " + abandoned + "." : "")
                + (total > started ? " Jobs not started: " + (total - started) + " of " + total + "." : "")
                + (total < 0 && started > 0 ? " No more jobs were started." : "");
    }
}
