package tessera.comm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A job whose ranks are threads of this process. It runs once. */
final class EmbeddedWorld {
    /** Threaded LAPACK overflows a default stack, and the JVM then dies without a message. */
    static final long STACK_BYTES = 16 << 20;

    private static final int MAX_RANKS = 4096;

    /** After a failure, how long the other ranks may run on: first to meet the same error, then to unwind. */
    private static final long GRACE_MILLIS = 1000;

    /** How long a rank spins before it sleeps: not at all if that would take a core from a working rank. */
    final long spinNanos;

    final Cleanups cleanups = new Cleanups();

    private final List<EmbeddedTransport> transports;
    private final List<Thread> threads = new ArrayList<>();
    private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();
    private final CountDownLatch endedOrFailed = new CountDownLatch(1);
    private final CountDownLatch ended;
    private final AtomicInteger exitStatus = new AtomicInteger();

    /** Ranks that are neither asleep nor ended. Only such a rank wakes another, so at 0 nothing can happen any more. */
    private final AtomicInteger running;

    private volatile boolean aborted;

    interface Body {
        void run(Communicator world) throws Exception;
    }

    EmbeddedWorld(int size) {
        if (size < 1 || size > MAX_RANKS) {
            throw new TesseraException("One process runs from 1 to " + MAX_RANKS + " ranks, not " + size + ".");
        }
        spinNanos = size <= Runtime.getRuntime().availableProcessors() ? 100_000 : 0;
        ended = new CountDownLatch(size);
        running = new AtomicInteger(size);
        transports = IntStream.range(0, size)
                .mapToObj(rank -> new EmbeddedTransport(this, rank))
                .toList();
    }

    /** Runs all ranks, and returns the first failure, if any, after the clean-ups. */
    Optional<Failure> run(Body body) {
        var resources = Resources.ofThreads(size());
        for (var transport : transports) {
            threads.add(Thread.ofPlatform()
                    .name("rank-" + transport.rank())
                    .stackSize(STACK_BYTES)
                    .daemon()
                    .unstarted(() -> runRank(new Endpoint(transport, resources, cleanups), body)));
        }
        try {
            threads.forEach(Thread::start);
            endedOrFailed.await();
            if (!ended.await(GRACE_MILLIS, MILLISECONDS)) {
                stopRanks();
                var _ = ended.await(GRACE_MILLIS, MILLISECONDS);
            }
        } catch (InterruptedException e) {
            failures.add(new Failure(Failure.WHOLE_JOB, new TesseraException("The job was interrupted.", e)));
            stopRanks();
            Thread.currentThread().interrupt();
        } catch (OutOfMemoryError noMoreThreads) {
            failures.add(new Failure(Failure.WHOLE_JOB, noMoreThreads));
            stopRanks();
        }
        Optional<Failure> failure = firstFailure().or(this::unreceivedMessage);
        failure.ifPresent(_ -> cleanups.run());
        return failure;
    }

    private void runRank(Endpoint endpoint, Body body) {
        try {
            body.run(new Communicator(Group.world(endpoint)));
            exitStatus.accumulateAndGet(endpoint.exitStatus, Math::max);
        } catch (Throwable e) {
            if (!aborted) {
                failures.add(new Failure(endpoint.transport.rank(), e));
            }
        } finally {
            ended.countDown();
            if (ended.getCount() == 0 || !failures.isEmpty()) {
                endedOrFailed.countDown();
            }
            rankStopped();
        }
    }

    private Optional<Failure> firstFailure() {
        Failure first = failures.peek();
        if (first == null) {
            return Optional.empty();
        }
        long alike = failures.stream()
                .filter(f -> Objects.equals(f.cause().toString(), first.cause().toString()))
                .count();
        if (alike < size()) {
            return Optional.of(first);
        }
        Failure lowest = failures.stream().reduce(first, (a, b) -> b.rank() < a.rank() ? b : a);
        return Optional.of(new Failure(Failure.WHOLE_JOB, lowest.cause()));
    }

    private Optional<Failure> unreceivedMessage() {
        return transports.stream()
                .flatMap(transport -> transport.mailbox.firstUnreceived().stream())
                .findFirst()
                .map(envelope -> new Failure(Failure.WHOLE_JOB, envelope.neverReceived()));
    }

    /** Fails the job for a reason that no program may catch. Returns the error that unwinds the calling rank. */
    JobAborted abort(TesseraException cause) {
        failures.add(new Failure(Failure.WHOLE_JOB, cause));
        wakeAllToUnwind();
        endedOrFailed.countDown();
        return new JobAborted();
    }

    private void stopRanks() {
        wakeAllToUnwind();
        threads.forEach(Thread::interrupt);
    }

    private void wakeAllToUnwind() {
        aborted = true;
        transports.forEach(EmbeddedTransport::wake);
    }

    void rankStopped() {
        if (running.decrementAndGet() == 0 && ended.getCount() > 0 && !aborted) {
            var _ = abort(deadlock());
        }
    }

    void rankResumed() {
        running.incrementAndGet();
    }

    private TesseraException deadlock() {
        Map<String, List<Integer>> ranksByActivity = new LinkedHashMap<>();
        for (var transport : transports) {
            ranksByActivity
                    .computeIfAbsent(transport.describe(), _ -> new ArrayList<>())
                    .add(transport.rank());
        }
        var text = new StringBuilder("Deadlock: no rank can go on.");
        ranksByActivity.forEach((activity, ranks) -> text.append("\n  ")
                .append(ranks.size() == 1 ? "rank " + ranks.getFirst() : "each of ranks " + ranks)
                .append(' ')
                .append(activity));
        return new TesseraException(text.toString());
    }

    boolean isAborted() {
        return aborted;
    }

    int exitStatus() {
        return exitStatus.get();
    }

    int size() {
        return transports.size();
    }

    EmbeddedTransport transport(int rank) {
        return transports.get(rank);
    }

    void wake(int rank) {
        transports.get(rank).wake();
    }
}
