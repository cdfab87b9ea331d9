package tessera.comm.schedule;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Incoming;
import tessera.comm.Op;
import tessera.comm.Request;
import tessera.comm.Slice;

/**
 * Runs jobs whose data already lie on the ranks. A rank that has finished its own borrows the others' unstarted ones,
 * one at a time, and returns each result to its owner. While they prove quick it borrows the next in advance, so that
 * it never waits for a message. If the job in hand then turns out slow, it gives that next one back.
 *
 * <p>Each rank asks every other until it is refused. It is done when it has also refused all others and its own jobs are
 * all back. Rank 0 is asked last, so that it hears all progress.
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

    /** Hears on rank 0 how many of all ranks' jobs are done. */
    @FunctionalInterface
    public interface Listener {
        void update(long done, long total);
    }

    private static final int TO_OWNER = 0;
    private static final int TO_BORROWER = 1;
    private static final long REPORT_NANOS = 100_000_000;

    /** A job is quick if it ends within this time, and one that was borrowed in advance waits no longer. */
    private static final long QUICK_NANOS = 100_000_000;

    private static final int NO_JOB = -1;

    private enum Kind {
        ASK,
        OFFER,
        RESULT,
        RETURN,
        PROGRESS
    }

    /** @param number a job's, {@link #NO_JOB}, or for {@link Kind#PROGRESS} a count of finished jobs */
    @SuppressWarnings("ArrayRecordComponent") // a message, which is never compared
    private record Note(Kind kind, int number, byte[] body) {
        private static final List<Kind> KINDS = List.of(Kind.values());

        Note(Kind kind, int number) {
            this(kind, number, new byte[0]);
        }

        Slice encode() {
            return Slice.of(ByteBuffer.allocate(1 + Integer.BYTES + body.length)
                    .put((byte) KINDS.indexOf(kind))
                    .putInt(number)
                    .put(body)
                    .array());
        }

        static Note decode(byte[] message) {
            return new Note(
                    KINDS.get(message[0]),
                    ByteBuffer.wrap(message).getInt(1),
                    Arrays.copyOfRange(message, 1 + Integer.BYTES, message.length));
        }
    }

    private record Loan(int owner, Note offer, long since) {}

    private final Communicator channel;
    private final Jobs jobs;
    private final Workers workers;

    // These are shared with the worker.
    private final AtomicInteger next;
    private final Queue<Integer> returned = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable Loan> unstarted = new AtomicReference<>();
    private final AtomicInteger unreported = new AtomicInteger();

    private final List<Request> sends = new ArrayList<>();
    private final List<Integer> lenders = new ArrayList<>();
    private @Nullable Incoming offer;
    private boolean busy = true;
    private boolean quick;
    private int away;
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
    public static void run(Communicator world, Jobs jobs, Listener progress) {
        Communicator channel = world.cached(WorkSharing.class, Communicator.class, () -> world.split(0, world.rank()));
        long total = channel.allreduce((long) jobs.count(), Op.SUM);
        try (var workers = new Workers()) {
            new WorkSharing(channel, jobs, workers).run(total, progress);
        }
    }

    private void run(long total, Listener progress) {
        workers.start(() -> {
            for (int job = 0; job < jobs.unmovable() && !workers.isClosed(); job++) {
                runOwn(job);
            }
            work();
        });
        @Nullable Incoming request = null;
        long lastReport = System.nanoTime();
        while (busy || hasWork() || !lenders.isEmpty() || isAwaited()) {
            keepBusy();
            if (request == null && isAwaited()) {
                request = channel.startReceiveBytes(Communicator.ANY_SOURCE, TO_OWNER);
            }
            sends.removeIf(Request::test);
            if (request != null && request.test()) {
                answer(request.source(), Note.decode(request.bytes()));
                request = null;
            } else if (offer != null && offer.test()) {
                take(Note.decode(offer.bytes()));
            } else if (!busy) {
                workers.serveEagerly();
            } else if (offer != null || away > 0) {
                workers.serve();
            } else {
                workers.serveLazily();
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

    private boolean hasWork() {
        return next.get() < jobs.count() || !returned.isEmpty() || unstarted.get() != null;
    }

    /** Whether another rank has yet to write to this one. */
    private boolean isAwaited() {
        return refused < channel.size() - 1 || away > 0;
    }

    private void keepBusy() {
        Loan loan = unstarted.get();
        if (!busy && hasWork()) {
            busy = true;
            workers.start(this::work);
        } else if (loan != null
                && System.nanoTime() - loan.since > QUICK_NANOS
                && unstarted.compareAndSet(loan, null)) {
            quick = false;
            send(new Note(Kind.RETURN, loan.offer.number), loan.owner);
        } else if ((quick || !busy) && offer == null && !lenders.isEmpty() && !hasWork()) {
            send(new Note(Kind.ASK, NO_JOB), lenders.getFirst());
            offer = channel.startReceiveBytes(lenders.getFirst(), TO_BORROWER);
        }
    }

    /** On the worker's thread: runs jobs until there is none at hand. */
    private void work() {
        while (!workers.isClosed()) {
            int job = claim();
            Loan loan = job == NO_JOB ? unstarted.getAndSet(null) : null;
            if (job != NO_JOB) {
                runOwn(job);
            } else if (loan != null) {
                runBorrowed(loan);
            } else {
                workers.post(() -> busy = false);
                return;
            }
        }
    }

    private void runOwn(int job) {
        jobs.run(job);
        unreported.incrementAndGet();
    }

    private void runBorrowed(Loan loan) {
        workers.post(this::keepBusy);
        long start = System.nanoTime();
        byte[] result = jobs.runPacked(loan.offer.body);
        boolean wasQuick = System.nanoTime() - start < QUICK_NANOS;
        unreported.incrementAndGet();
        workers.post(() -> {
            quick = wasQuick;
            send(new Note(Kind.RESULT, loan.offer.number, result), loan.owner);
        });
    }

    private int claim() {
        Integer again = returned.poll();
        int job = again != null ? again : next.getAndUpdate(first -> Math.min(first + 1, jobs.count()));
        return job < jobs.count() ? job : NO_JOB;
    }

    private void take(Note note) {
        offer = null;
        if (note.number == NO_JOB) {
            lenders.removeFirst();
        } else {
            unstarted.set(new Loan(lenders.getFirst(), note, System.nanoTime()));
        }
    }

    private void answer(int borrower, Note note) {
        switch (note.kind) {
            case ASK -> lend(borrower);
            case RESULT -> {
                away--;
                jobs.accept(note.number, note.body);
            }
            case RETURN -> {
                away--;
                returned.add(note.number);
            }
            case PROGRESS -> done += note.number;
            case OFFER -> throw new AssertionError("An offer has a tag of its own.");
        }
    }

    private void lend(int borrower) {
        int job = claim();
        if (job == NO_JOB) {
            refused++;
        } else {
            away++;
        }
        send(new Note(Kind.OFFER, job, job == NO_JOB ? new byte[0] : jobs.pack(job)), borrower);
        workers.noteEvent();
    }

    private void report(long total, Listener progress) {
        if (channel.rank() == 0) {
            done += unreported.getAndSet(0);
            progress.update(done, total);
        } else if (!lenders.isEmpty() && offer == null && unreported.get() > 0) {
            // A request to rank 0 is still to come, so it is still listening.
            send(new Note(Kind.PROGRESS, unreported.getAndSet(0)), 0);
        }
    }

    private void send(Note note, int to) {
        sends.add(channel.startSend(note.encode(), to, note.kind == Kind.OFFER ? TO_BORROWER : TO_OWNER));
    }
}
