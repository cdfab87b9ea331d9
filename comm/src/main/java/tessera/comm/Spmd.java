package tessera.comm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs one program on every rank.
 *
 * <p>Embedded ranks are threads: they share statics and captured variables, and the code around {@link #run} runs once.
 * Under an outside launcher it runs once per rank.
 *
 * <p>System properties:
 *
 * <ul>
 *   <li>{@code tessera.ranks}: the number of embedded ranks; by default the cores that the process may use.
 *   <li>{@code tessera.threads}: BLAS threads per rank; by default the rank's share of the cores.
 *   <li>{@code tessera.brief}: if true, a {@link TesseraException} that ends the job is shown without its stack trace.
 * </ul>
 */
public final class Spmd {
    private Spmd() {}

    /** What every rank runs under {@link #run}. */
    @FunctionalInterface
    public interface Program {
        void run(Communicator world, String[] args) throws Exception;
    }

    /** What every rank runs under {@link #local}. */
    @FunctionalInterface
    public interface Task<T extends @Nullable Object> {
        T run(Communicator world) throws Exception;
    }

    /**
     * Runs {@code program} on every rank, and returns when all have finished. If a rank fails, it shows the first cause
     * once on standard error and ends the process with status 1. See also {@link Communicator#setExitStatus}.
     *
     * @param args the arguments of {@code main}; the program gets them without those that a launcher added
     */
    public static void run(String[] args, Program program) {
        var job = new EmbeddedWorld(Settings.ranks());
        var hook = new Thread(job.cleanups::run);
        Runtime.getRuntime().addShutdownHook(hook);
        Optional<Failure> failure = job.run(world -> program.run(world, args.clone()));
        Runtime.getRuntime().removeShutdownHook(hook);
        failure.ifPresent(f -> System.err.println(f.report()));
        int status = failure.isPresent() ? 1 : job.exitStatus();
        if (status != 0) {
            System.exit(status);
        }
    }

    /**
     * Runs {@code task} on embedded ranks and returns their values in rank order. If a rank throws, the others are woken
     * and the first cause is thrown here, wrapped only if it is a checked exception.
     */
    public static <T extends @Nullable Object> List<T> local(int ranks, Task<T> task) {
        var job = new EmbeddedWorld(ranks);
        List<T> values = new ArrayList<>(Collections.nCopies(ranks, null));
        Optional<Failure> failure = job.run(world -> values.set(world.rank(), task.run(world)));
        if (failure.isPresent()) {
            throw failure.get().unchecked();
        }
        return Collections.unmodifiableList(values);
    }
}
