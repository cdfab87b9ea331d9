package tessera.comm;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs one program on every rank.
 *
 * <p>Embedded ranks are threads: they share statics and captured variables, and the code around {@link #run} runs once.
 * Under an outside launcher it runs once per rank, and a process can call {@link #run} only once.
 *
 * <p>System properties:
 *
 * <ul>
 *   <li>{@code tessera.ranks}: the number of embedded ranks; by default the cores that the process may use.
 *   <li>{@code tessera.threads}: BLAS threads per rank; by default the rank's share of the cores.
 *   <li>{@code tessera.brief}: if true, a {@link TesseraException} that ends the job is shown without its stack trace.
 *   <li>{@code tessera.check}: if true, ranks compare their calls before each collective that an MPI library runs.
 *   <li>{@code tessera.profile}: if true, a table of where the time went follows on standard error.
 *   <li>{@code tessera.trace}: a file for a timeline in the Chrome trace format.
 *   <li>{@code tessera.silence}: after how many seconds a silent rank counts as dead, under MPJ and {@code srun}; 120.
 *   <li>{@code tessera.mpi.library}, or the environment's {@code TESSERA_MPI_LIBRARY}: the MPI library to load.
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
        Launch launch = Launch.detect(args);
        RankThread.Body plain =
                world -> program.run(world, launch.programArguments().toArray(String[]::new));
        RankThread.Body body = world -> ProfiledRun.run(world, plain);
        int status;
        try {
            status = launch.kind() == Launch.Kind.EMBEDDED ? runEmbedded(body) : runJoined(launch, args, body);
        } catch (TesseraException refusal) {
            if (launch.rank() > 0) {
                // Rank 0 probably refuses too, and must get to say why before the launcher ends the job.
                Supervisor.sleep(Duration.ofSeconds(2));
            }
            if (launch.rank() == 0 || !(refusal instanceof SharedRefusal)) {
                System.err.println(refusal.getMessage());
            }
            status = 1;
        }
        if (status != 0) {
            System.exit(status);
        }
    }

    private static int runEmbedded(RankThread.Body body) {
        if (MpjWire.startedThisProcess()) {
            throw new TesseraException("MPJ Express started this program, but Spmd.run was not given the arguments of"
                    + " main, by which the ranks find each other. Write main(String[] args) and Spmd.run(args, ...).");
        }
        var job = new EmbeddedWorld(Settings.ranks(), true);
        List<Communicator> worlds = job.newCommunicators();
        job.run(worlds, body);
        if (job.faults.isEmpty()) {
            return worlds.stream()
                    .mapToInt(world -> world.endpoint().exitStatus)
                    .max()
                    .orElseThrow();
        }
        System.err.println(Failure.report(job.faults.failures(), job.size()));
        return 1;
    }

    private static int runJoined(Launch launch, String[] args, RankThread.Body body) {
        var cleanups = new Cleanups(true);
        try (var fuse = Fuse.start(cleanups)) {
            Optional<List<ProcessHandle>> launchers = Optional.empty();
            Optional<MpiLauncher> mpi =
                    MpiLauncher.detect(System.getenv()).filter(_ -> launch.kind() == Launch.Kind.MPI);
            if (mpi.isEmpty() || !mpi.get().endsJobOnDeath()) {
                launchers = Optional.of(mpi.isEmpty() ? MpjWire.starters() : List.of());
                Duration limit = Settings.silence().multipliedBy(5);
                fuse.set(limit, "Not all ranks joined the job within " + limit.toSeconds() + " s.");
            }
            Wire wire = mpi.isPresent() ? MpiWire.join(mpi.get()) : MpjWire.join(args);
            return new Supervisor(wire, cleanups, fuse, launchers).run(body);
        }
    }

    /**
     * Runs {@code task} on embedded ranks and returns their values in rank order. If a rank throws, the others are woken
     * and the first cause is thrown here, wrapped only if it is a checked exception.
     */
    public static <T extends @Nullable Object> List<T> local(int ranks, Task<T> task) {
        return new Session(ranks).run(task);
    }
}
