package tessera.jobs;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.comm.farm.ProgressListener;
import tessera.comm.schedule.Dispatcher;
import tessera.io.file.FileFailure;
import tessera.table.text.Excerpt;

/** Rank 0's side of {@code each}: it makes a job of every item, and prints each job's output whole when its turn comes. */
final class Desk implements Dispatcher.Office {
    private static final class Job {
        final Item item;
        final Spool out;
        final Spool err;
        boolean ended;

        Job(Item item, Children scratch) {
            this.item = item;
            out = new Spool(scratch);
            err = new Spool(scratch);
        }
    }

    private final EachPlan plan;
    private final Items items;
    private final Children scratch;
    private final PrintStream out;
    private final ProgressListener progress = ProgressListener.onStandardError("jobs");
    private final TreeMap<Long, Job> unprinted = new TreeMap<>();
    private final TreeMap<Long, Failure> failures = new TreeMap<>();
    private @Nullable Template template;
    private long started;
    private long ended;

    /** Whether the reader of standard output has gone, so that no more jobs should start. */
    private boolean unheard;

    Desk(EachPlan plan, Items items, Children scratch, PrintStream out) {
        this.plan = plan;
        this.items = items;
        this.scratch = scratch;
        this.out = out;
    }

    long started() {
        return started;
    }

    List<Failure> failures() {
        return new ArrayList<>(failures.values());
    }

    @Override
    public Optional<byte[]> nextJob() {
        for (Optional<Item> next = poll(); next.isPresent(); next = poll()) {
            Item item = next.get();
            if (template == null) {
                template = new Template(Raw.of(plan.command()), items.names());
            }
            started++;
            unprinted.put(item.number(), new Job(item, scratch));
            byte[] shown = new byte[0];
            String failure = "";
            try {
                if (!plan.dryRun()) {
                    return Optional.of(template.script(item).encode());
                }
                shown = Raw.bytes(template.shown(item) + "\n");
            } catch (TesseraException e) {
                failure = String.valueOf(e.getMessage());
            }
            accept(new Report(item.number(), shown, new byte[0], true, failure));
        }
        return Optional.empty();
    }

    private Optional<Item> poll() {
        return unheard ? Optional.empty() : items.poll();
    }

    @Override
    public boolean isExhausted() {
        return unheard || items.isExhausted();
    }

    @Override
    public void accept(byte[] report) {
        accept(Report.decode(report));
    }

    private void accept(Report report) {
        Job job = Objects.requireNonNull(unprinted.get(report.job()));
        try {
            job.out.add(report.out());
            job.err.add(report.err());
            if (report.last()) {
                end(job, report.failure());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void end(Job job, String failure) throws IOException {
        job.ended = true;
        ended++;
        if (!failure.isEmpty()) {
            fail(job, failure);
        }
        if (!plan.keepOrder()) {
            print(job);
        }
        for (Map.Entry<Long, Job> first = unprinted.firstEntry();
                first != null && first.getValue().ended;
                first = unprinted.firstEntry()) {
            print(first.getValue());
        }
        if (items.remaining() >= 0) {
            progress.update(ended, started + items.remaining());
        }
    }

    private void fail(Job job, String cause) {
        String key = "job " + job.item.number() + " (" + Excerpt.of(Raw.text(job.item.tag())) + ")";
        failures.put(job.item.number(), new Failure(key, cause));
    }

    private void print(Job job) throws IOException {
        unprinted.remove(job.item.number());
        if (plan.results().isPresent() && !plan.dryRun()) {
            try {
                new ResultFiles(plan.results().get(), items.names()).store(job.item, job.out, job.err);
                return;
            } catch (IOException e) {
                Object place = e instanceof FileSystemException refusal
                        ? refusal.getFile()
                        : plan.results().get();
                fail(
                        job,
                        "its output is printed, not stored. "
                                + FileFailure.writing(place, e).getMessage());
            }
        }
        if (!job.out.isEmpty() || !job.err.isEmpty()) {
            progress.hide();
        }
        job.out.drainTo(tagged(out, job));
        unheard = out.checkError() || System.out.checkError();
        if (!job.err.isEmpty()) {
            var err = new BufferedOutputStream(System.err);
            job.err.drainTo(tagged(err, job));
            err.flush();
        }
    }

    private OutputStream tagged(OutputStream stream, Job job) {
        return plan.tag() ? new Tagged(stream, Raw.bytes(job.item.tag() + "\t")) : stream;
    }
}
