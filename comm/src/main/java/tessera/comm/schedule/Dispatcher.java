package tessera.comm.schedule;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Incoming;
import tessera.comm.Request;
import tessera.comm.Slice;

/**
 * Hands out jobs, as bytes, from rank 0 to whichever rank has a free slot, and brings their reports back. This is the
 * engine of the task farm, and also serves jobs that arrive over time or report as they go.
 */
public final class Dispatcher {
    /** Rank 0's side of the work, called on that rank's own thread. */
    public interface JobQueue {
        /** A job for a rank that has a free slot, if one is ready now. */
        Optional<byte[]> nextJob(int rank);

        /** Something that every rank should {@link Work#hear} now, even while its jobs run. Asked every few milliseconds. */
        default Optional<byte[]> nextNotice() {
            return Optional.empty();
        }

        /** Whether no more jobs will come. Asked only while none is running. */
        boolean isExhausted();

        /** Takes a report. Those of one job come in order. */
        void accept(byte[] report);
    }

    /** Runs a job, on a thread that may not use the communicator. What it throws ends the whole run. */
    @FunctionalInterface
    public interface Work {
        /** Returns the job's last report, having passed any earlier ones to {@code reports}. */
        byte[] run(byte[] job, Consumer<byte[]> reports);

        /** Takes a notice from rank 0, on the rank's own thread. */
        default void hear(byte[] notice) {}
    }

    private static final int TAG = 0;

    // A message's last byte says what it is.
    private static final byte MORE = 0;
    private static final byte LAST = 1;
    private static final byte NOTICE = 2;

    private final Communicator channel;
    private final Work work;
    private final Workers workers;
    private final ArrayDeque<Integer> freeSlots = new ArrayDeque<>();
    private final List<Request> sends = new ArrayList<>();
    private int runningHere;
    private int runningElsewhere;

    private Dispatcher(Communicator channel, Work work, Workers workers) {
        this.channel = channel;
        this.work = work;
        this.workers = workers;
    }

    /**
     * On rank 0, runs all of a queue's jobs while the other ranks {@link #follow}.
     *
     * @param slots how many jobs this rank runs at once; some rank must have one
     */
    public static void lead(Communicator world, int slots, Work work, JobQueue queue) {
        Communicator channel = channel(world);
        int[] allSlots = channel.allgather(slots);
        int most = Arrays.stream(allSlots).max().orElseThrow();
        if (most < 1) {
            throw new IllegalArgumentException("No rank has a slot for a job.");
        }
        try (var workers = new Workers()) {
            var dispatcher = new Dispatcher(channel, work, workers);
            dispatcher.openSlots(allSlots, most);
            dispatcher.dispatch(queue);
        }
    }

    /** On the other ranks, runs the jobs that rank 0 sends. */
    public static void follow(Communicator world, int slots, Work work) {
        Communicator channel = channel(world);
        var _ = channel.allgather(slots);
        try (var workers = new Workers()) {
            new Dispatcher(channel, work, workers).obey(slots);
        }
    }

    private static Communicator channel(Communicator world) {
        return world.cached(Dispatcher.class, Communicator.class, () -> world.split(0, world.rank()));
    }

    /** Rank by rank in turn, so that a few jobs spread over all ranks. */
    private void openSlots(int[] slots, int most) {
        for (int slot = 0; slot < most; slot++) {
            for (int rank = 0; rank < slots.length; rank++) {
                if (slot < slots[rank]) {
                    freeSlots.add(rank);
                }
            }
        }
    }

    private void dispatch(JobQueue queue) {
        @Nullable Incoming report = null;
        for (handOut(queue); runningHere + runningElsewhere > 0 || !queue.isExhausted(); handOut(queue)) {
            if (report == null && runningElsewhere > 0) {
                report = channel.startReceiveBytes(Communicator.ANY_SOURCE, TAG);
            }
            sends.removeIf(Request::test);
            if (report != null && report.test()) {
                byte[] message = report.bytes();
                if (isLast(message)) {
                    runningElsewhere--;
                    freeSlots.add(report.source());
                }
                report = null;
                queue.accept(body(message));
                workers.noteEvent();
                workers.serveWaiting();
            } else if (runningElsewhere > 0 || !freeSlots.isEmpty()) {
                workers.serve();
            } else {
                workers.serveLazily();
            }
        }
        for (int rank = 1; rank < channel.size(); rank++) {
            sends.add(channel.startSend(message(new byte[0], LAST), rank, TAG));
        }
        sends.forEach(Request::await);
    }

    private void handOut(JobQueue queue) {
        queue.nextNotice().ifPresent(notice -> {
            work.hear(notice);
            for (int rank = 1; rank < channel.size(); rank++) {
                sends.add(channel.startSend(message(notice, NOTICE), rank, TAG));
            }
        });
        for (Iterator<Integer> slots = freeSlots.iterator(); slots.hasNext(); ) {
            int rank = slots.next();
            Optional<byte[]> job = queue.nextJob(rank);
            if (job.isEmpty()) {
                continue;
            }
            slots.remove();
            if (rank == 0) {
                start(job.get(), queue::accept, last -> {
                    freeSlots.add(0);
                    queue.accept(last);
                });
            } else {
                runningElsewhere++;
                sends.add(channel.startSend(message(job.get(), MORE), rank, TAG));
            }
        }
    }

    private void obey(int slots) {
        while (true) {
            Incoming order = channel.startReceiveBytes(0, TAG);
            while (runningHere > 0 && !order.test()) {
                if (runningHere < slots) {
                    workers.serve();
                } else {
                    workers.serveLazily();
                }
            }
            if (isLast(order.bytes())) {
                return;
            }
            if (kind(order.bytes()) == NOTICE) {
                work.hear(body(order.bytes()));
                continue;
            }
            start(
                    body(order.bytes()),
                    report -> channel.send(message(report, MORE), 0, TAG),
                    last -> channel.send(message(last, LAST), 0, TAG));
        }
    }

    private void start(byte[] job, Consumer<byte[]> onReport, Consumer<byte[]> onLast) {
        runningHere++;
        workers.start(() -> {
            byte[] last = work.run(job, report -> workers.post(() -> onReport.accept(report)));
            workers.post(() -> {
                runningHere--;
                onLast.accept(last);
            });
        });
    }

    private static Slice message(byte[] body, byte kind) {
        byte[] message = Arrays.copyOf(body, body.length + 1);
        message[body.length] = kind;
        return Slice.of(message);
    }

    private static boolean isLast(byte[] message) {
        return kind(message) == LAST;
    }

    private static byte kind(byte[] message) {
        return message[message.length - 1];
    }

    private static byte[] body(byte[] message) {
        return Arrays.copyOf(message, message.length - 1);
    }
}
