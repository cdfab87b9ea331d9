package tessera.jobs;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.comm.farm.ProgressListener;
import tessera.jobs.process.ScratchFolder;
import tessera.jobs.shell.CommandTemplate;
import tessera.jobs.shell.Item;

/**
 * Rank 0's account of the jobs: their printed or stored output, the job log and the failures. A job is logged only after its
 * output has been delivered, so a resumed run never skips one whose output was lost.
 */
final class JobRecorder implements AutoCloseable {
    private final EachSettings settings;
    private final Consumer<TesseraException> errors;
    private final JobPrinter printer;
    private final Optional<ResultFiles> results;
    private final TreeMap<Long, Failure> failures = new TreeMap<>();
    private @Nullable EarlierRun earlier;
    private @Nullable JobLog log;
    private long finished;
    private boolean outputFailed;

    /** @param errors hears when a file of ours cannot be read or written, after which no more jobs should start */
    JobRecorder(EachSettings settings, ProgressListener progress, Consumer<TesseraException> errors) {
        this.settings = settings;
        this.errors = errors;
        printer = new JobPrinter(settings, progress);
        results = settings.results.map(ResultFiles::new);
        settings.log.ifPresent(file -> {
            try {
                boolean resumes = settings.resume != Each.Resume.NONE;
                if (resumes) {
                    earlier = new EarlierRun(JobLog.read(file), settings.resume == Each.Resume.FAILED, printer::note);
                }
                if (!settings.dryRun) {
                    log = new JobLog(file, resumes || settings.appendsToLog, settings.out());
                }
            } catch (TesseraException e) {
                errors.accept(e);
            }
        });
    }

    /** Takes the items in order, and returns whether each must run. If so, it must later be finished or abandoned. */
    boolean admit(PendingJob job, CommandTemplate template) {
        Item item = job.item;
        boolean stored = results.isPresent() && results.get().reserve(item);
        boolean done = earlier != null
                ? earlier.hasDone(item, template)
                : settings.resume != Each.Resume.NONE && stored && results.get().isComplete(item);
        if (!done) {
            printer.expect(job);
        }
        return !done;
    }

    /** Records a job's last attempt, and returns how it ended, which is in failure if its output cannot be stored. */
    JobExit finish(PendingJob job, JobExit attempt, CommandTemplate template) {
        JobExit exit = attempt;
        job.outputBytes = job.out.size();
        try {
            // The files would tell a resumed run that the job is done.
            if (results.isPresent() && !settings.dryRun && exit.kind() != JobExit.Kind.LOST) {
                results.get().store(job.item, job.out, job.err);
                clearOutput(job);
            }
        } catch (TesseraException e) {
            String own = exit.succeeded() ? "" : exit.problem() + ", and ";
            exit = exit.failed(JobExit.Kind.REFUSED, own + "its output is printed, not stored. " + e.problem());
        }
        finished++;
        if (!exit.succeeded()) {
            failures.put(job.number(), new Failure(job.name(), exit.problem()));
        }
        job.exit = Optional.of(exit);
        printer.dueAfter(job).forEach(due -> deliver(due, template));
        return exit;
    }

    /** Forgets a job that was cut short, and its output. */
    void abandon(PendingJob job, CommandTemplate template) {
        job.exit = Optional.empty();
        clearOutput(job);
        printer.dueAfter(job).forEach(due -> deliver(due, template));
    }

    private void deliver(PendingJob job, CommandTemplate template) {
        try {
            boolean printed = printer.print(job);
            outputFailed |= !printed;
            Optional<JobExit> known = job.exit.filter(exit -> exit.kind() != JobExit.Kind.LOST);
            if (log != null && printed && known.isPresent()) {
                log.record(job.number(), job.ranHere, known.get(), job.outputBytes, template.shown(job.item));
            }
        } catch (IOException e) {
            errors.accept(ScratchFolder.failure(e));
        } catch (TesseraException e) {
            errors.accept(e);
        }
        clearOutput(job);
    }

    void clearOutput(PendingJob job) {
        try {
            job.out.clear();
            job.err.clear();
        } catch (IOException e) {
            errors.accept(ScratchFolder.failure(e));
        }
    }

    long finished() {
        return finished;
    }

    long failed() {
        return failures.size();
    }

    /** In the order of the items. */
    List<Failure> failures() {
        return List.copyOf(failures.values());
    }

    /** Whether standard output has refused a write. */
    boolean outputFailed() {
        return outputFailed;
    }

    @Override
    public void close() {
        if (earlier != null && earlier.skippedFailures() > 0) {
            printer.note("The job log shows " + earlier.skippedFailures() + " failed of the jobs that were skipped.");
        }
        try {
            if (log != null) {
                log.close();
            }
        } catch (TesseraException e) {
            errors.accept(e);
        }
    }
}
