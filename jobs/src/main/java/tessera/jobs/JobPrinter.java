package tessera.jobs;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import tessera.comm.farm.ProgressListener;
import tessera.jobs.shell.ByteStrings;

/** Prints each job's output whole, as soon as the job has finished or in the order of the items. */
final class JobPrinter {
    private final EachSettings settings;
    private final ProgressListener progress;
    private final Stream out;
    private final Stream err;
    private final TreeSet<Long> unprinted = new TreeSet<>();
    private final Map<Long, PendingJob> finished = new HashMap<>();

    private record Stream(PrintStream target, OutputStream buffer) {
        Stream(PrintStream target) {
            this(target, new BufferedOutputStream(target, 1 << 16));
        }
    }

    JobPrinter(EachSettings settings, ProgressListener progress) {
        this.settings = settings;
        this.progress = progress;
        out = new Stream(settings.out());
        err = new Stream(settings.err());
    }

    /** Keeps a job's place in the order. */
    void expect(PendingJob job) {
        unprinted.add(job.number());
    }

    /** Takes a job that has finished, and returns those whose turn has now come. */
    List<PendingJob> dueAfter(PendingJob job) {
        if (!settings.keepsOrder) {
            unprinted.remove(job.number());
            return List.of(job);
        }
        finished.put(job.number(), job);
        var due = new ArrayList<PendingJob>();
        while (!unprinted.isEmpty() && finished.containsKey(unprinted.first())) {
            due.add(finished.remove(unprinted.removeFirst()));
        }
        return due;
    }

    /** Returns whether standard output took all that it was given. */
    boolean print(PendingJob job) throws IOException {
        boolean written = print(job, job.out, out);
        var _ = print(job, job.err, err);
        return written;
    }

    private boolean print(PendingJob job, OutputBuffer bytes, Stream stream) throws IOException {
        if (bytes.size() == 0) {
            return true;
        }
        progress.hide();
        bytes.writeTo(
                settings.tags
                        ? new TaggingStream(stream.buffer, ByteStrings.bytes(job.item.tag() + "\t"))
                        : stream.buffer);
        stream.buffer.flush();
        return !stream.target.checkError();
    }

    void note(String sentence) {
        progress.hide();
        err.target.println("note: " + sentence);
    }
}
