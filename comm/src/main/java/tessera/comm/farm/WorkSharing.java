package tessera.comm.farm;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Incoming;
import tessera.comm.Op;
import tessera.comm.Request;
import tessera.comm.Slice;

/**
 * Runs jobs whose data already lie on the ranks. A rank that has finished its own borrows the others' unstarted ones,
 * one at a time, and returns each result to its owner.
 *
 * <p>No job makes new ones, so a rank that once had none to lend never will. Each rank therefore asks every other until
 * it is refused, and is done when it has also refused all others. Rank 0 is asked last, so that it hears all progress.
 */
public final class WorkSharing {
    /** One rank's jobs, which start in the order of their numbers. {@code run} methods must not use the communicator. */
    public interface Jobs {
        int count();

        /** How many of the first jobs are too large to move. */
        int unmovable();

        /** Runs a job of this rank and keeps its result. */
        void run(int job);

        /** All that another rank needs to run a job. */
        byte[] pack(int job);

        /** Runs another rank's job. */
        byte[] runPacked(byte[] job);

        /** Keeps the result of a job that ran elsewhere. */
        void accept(int job, byte[] result);
    }

    private static final int TO_OWNER = 0;
    private static final int TO_BORROWER = 1;
    private static final long REPORT_NANOS = 100_000_000;

    // Every message starts with a number: a job's, or one of these.
    private static final int NO_JOB = -1;
    private static final int PROGRESS = -2;

    private final Communicator channel;
    private final Jobs jobs;
    private final Workers workers;
    private final AtomicInteger next;
    private final AtomicLong unreported = new AtomicLong();
    private final List<Request> sends = new ArrayList<>();
    private final List<Integer> lenders = new ArrayList<>();
    private @Nullable Incoming offer;
    private boolean working = true;
    private boolean lent;
    private int refused;
    private long done;

    private WorkSharing(Communicator channel, Jobs jobs, Workers workers) {
        this.channel = channel;
        this.jobs = jobs;
        this.workers = workers;
        next = new AtomicInteger(jobs.unmovable());
        int others = channel.size() - 1;
        for (int k = 0; k < others; k++) {
            lenders.add(1 + (channel.rank() + k) % others);
        }
        if (channel.rank() != 0) {
            lenders.set(others - 1, 0); // in place of this rank itself
        }
    }

    /** Runs every rank's jobs. Collective. Rank 0's listener hears of the progress of all. */
    public static void run(Communicator world, Jobs jobs, ProgressListener progress) {
        Communicator channel = world.cached(WorkSharing.class, Communicator.class, () -> world.split(0, world.rank()));
        long total = channel.allreduce((long) jobs.count(), Op.SUM);
        try (var workers = new Workers()) {
            new WorkSharing(channel, jobs, workers).run(total, progress);
        }
    }

    private void run(long total, ProgressListener progress) {
        workers.start(this::runOwn);
        @Nullable Incoming request = null;
        long lastReport = System.nanoTime();
        while (working || refused < channel.size() - 1) {
            if (request == null && refused < channel.size() - 1) {
                request = channel.startReceiveBytes(Communicator.ANY_SOURCE, TO_OWNER);
            }
            sends.removeIf(Request::test);
            if (request != null && request.test()) {
                answer(request.source(), request.bytes());
                request = null;
                workers.stir();
            } else if (offer != null && offer.test()) {
                take(offer.bytes());
                workers.stir();
            } else if (offer != null || !working) {
                workers.serveEagerly();
            } else if (lent && next.get() < jobs.count()) {
                workers.serve();
            } else {
                workers.serveAtLeisure();
            }
            if (System.nanoTime() - lastReport > REPORT_NANOS) {
                lastReport = System.nanoTime();
                report(total, progress);
            }
        }
        sends.forEach(Request::await);
        if (channel.rank() == 0) {
            progress.update(total, total);
        }
    }

    private void runOwn() {
        for (int job = 0; job < jobs.unmovable() && !workers.isClosed(); job++) {
            jobs.run(job);
            unreported.incrementAndGet();
        }
        for (int job = claim(); job != NO_JOB && !workers.isClosed(); job = claim()) {
            jobs.run(job);
            unreported.incrementAndGet();
        }
        workers.post(() -> ask(NO_JOB, new byte[0]));
    }

    private int claim() {
        int job = next.getAndIncrement();
        return job < jobs.count() ? job : NO_JOB;
    }

    /** Asks the current lender for a job, returning the result of its last one. */
    private void ask(int finished, byte[] result) {
        working = !lenders.isEmpty();
        if (working) {
            send(finished, result, lenders.getFirst(), TO_OWNER);
            offer = channel.startReceiveBytes(lenders.getFirst(), TO_BORROWER);
        }
    }

    private void take(byte[] message) {
        offer = null;
        int job = number(message);
        if (job == NO_JOB) {
            lenders.removeFirst();
            ask(NO_JOB, new byte[0]);
            return;
        }
        workers.start(() -> {
            byte[] result = jobs.runPacked(body(message));
            unreported.incrementAndGet();
            workers.post(() -> ask(job, result));
        });
    }

    private void answer(int borrower, byte[] message) {
        int finished = number(message);
        if (finished == PROGRESS) {
            done += ByteBuffer.wrap(body(message)).getLong();
            return;
        }
        if (finished != NO_JOB) {
            jobs.accept(finished, body(message));
        }
        int job = claim();
        lent |= job != NO_JOB;
        refused += job == NO_JOB ? 1 : 0;
        send(job, job == NO_JOB ? new byte[0] : jobs.pack(job), borrower, TO_BORROWER);
    }

    private void report(long total, ProgressListener progress) {
        if (channel.rank() == 0) {
            done += unreported.getAndSet(0);
            progress.update(done, total);
        } else if (working && offer == null && unreported.get() > 0) {
            // A request to rank 0 is still to come, so it is still listening.
            byte[] count = ByteBuffer.allocate(Long.BYTES)
                    .putLong(unreported.getAndSet(0))
                    .array();
            send(PROGRESS, count, 0, TO_OWNER);
        }
    }

    private void send(int number, byte[] body, int to, int tag) {
        byte[] message = ByteBuffer.allocate(Integer.BYTES + body.length)
                .putInt(number)
                .put(body)
                .array();
        sends.add(channel.startSend(Slice.of(message), to, tag));
    }

    private static int number(byte[] message) {
        return ByteBuffer.wrap(message).getInt();
    }

    private static byte[] body(byte[] message) {
        return Arrays.copyOfRange(message, Integer.BYTES, message.length);
    }
}
