package tessera.jobs.apply;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.comm.TesseraException;

/** Runs each rank's work on a second thread, while the ranks' own threads add up how far it has come. */
final class BackgroundWork {
    private static final long LONGEST_PAUSE_MILLIS = 250;

    /** The work may use no communicator but an isolated one. */
    interface Work {
        void run() throws IOException, InterruptedException;
    }

    private BackgroundWork() {}

    /** Collective. Returns when all work is done, or throws on all ranks as soon as any has failed. */
    static void run(Communicator world, Work work, Supplier<long[]> counts, Consumer<long[]> sums) {
        var thrown = new AtomicReference<@Nullable Throwable>();
        Thread worker = Thread.ofPlatform()
                .name(Thread.currentThread().getName())
                .daemon()
                .start(() -> {
                    try {
                        work.run();
                    } catch (IOException | InterruptedException | RuntimeException | Error e) {
                        thrown.set(e);
                    }
                });
        try {
            // All ranks pause alike, so that none spins in a collective. The pauses add at most a tenth to the time.
            boolean busy = true;
            for (long slept = 0; busy; ) {
                long pause = Math.clamp(slept / 10, 1, LONGEST_PAUSE_MILLIS);
                Thread.sleep(Duration.ofMillis(pause));
                slept += pause;
                busy = world.any(worker.isAlive());
                world.agree(() -> rethrow(thrown.get()));
                long[] all = counts.get();
                world.allreduce(Slice.of(all), Op.SUM);
                sums.accept(all);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TesseraException("The job was interrupted.", e);
        } finally {
            worker.interrupt();
        }
    }

    private static void rethrow(@Nullable Throwable thrown) {
        switch (thrown) {
            case null -> {}
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case IOException e -> throw new TesseraException("Input or output failed: " + e.getMessage(), e);
            default -> throw new IllegalStateException(thrown);
        }
    }
}
