package tessera.comm.job;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an MPI launcher has told this process through its environment.
 *
 * @param size the number of tasks, if the launcher says
 * @param openMpi whether it speaks Open MPI's protocol rather than that of the MPICH family
 * @param reachable whether it offers a way to find the other tasks at all
 * @param endsJobOnDeath false for {@code srun}, which by default lets the other tasks run on
 */
public record MpiLauncher(int rank, OptionalInt size, boolean openMpi, boolean reachable, boolean endsJobOnDeath) {
    private static final List<String> OPEN_MPI = List.of("libmpi.so.40", "libmpi.40.dylib");
    private static final List<String> MPICH = List.of("libmpich.so.12", "libmpi.so.12", "libmpi.12.dylib");
    private static final Set<String> PROGRAMS =
            Set.of("mpirun", "mpiexec", "orterun", "orted", "prterun", "prted", "hydra_pmi_proxy");

    public static Optional<MpiLauncher> detect(Map<String, String> env) {
        if (env.containsKey("OMPI_COMM_WORLD_RANK")) {
            return of(env, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", true, true);
        }
        if (env.containsKey("MPI_LOCALNRANKS") && env.containsKey("PMI_RANK")) { // Hydra, perhaps inside a Slurm job
            return of(env, "PMI_RANK", "PMI_SIZE", false, true);
        }
        boolean pmix = env.containsKey("PMIX_RANK");
        // A batch script also has SLURM_PROCID and SLURM_NTASKS, but only srun sets the step's count.
        if (env.containsKey("SLURM_STEP_NUM_TASKS")) {
            return number(env, "SLURM_STEP_NUM_TASKS").orElse(1) > 1
                    ? of(env, "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", pmix, false)
                    : Optional.empty();
        }
        return Stream.of("PMI_RANK", "PMIX_RANK", "PALS_RANKID", "ALPS_APP_PE")
                .filter(env::containsKey)
                .findFirst()
                .flatMap(rank -> of(env, rank, "PMI_SIZE", rank.equals("PMIX_RANK"), true));
    }

    private static Optional<MpiLauncher> of(
            Map<String, String> env, String rank, String size, boolean openMpi, boolean endsJobOnDeath) {
        boolean reachable = endsJobOnDeath || env.keySet().stream().anyMatch(name -> name.startsWith("PMI"));
        return Optional.of(
                new MpiLauncher(number(env, rank).orElse(0), number(env, size), openMpi, reachable, endsJobOnDeath));
    }

    private static OptionalInt number(Map<String, String> env, String name) {
        String text = env.getOrDefault(name, "");
        return text.matches("[0-9]{1,9}") ? OptionalInt.of(Integer.parseInt(text)) : OptionalInt.empty();
    }

    /** The libraries to try, in order: the one named by the user, or those beside the launcher, then on the system's path. */
    public List<String> libraries(@Nullable String chosen) {
        if (chosen != null) {
            return List.of(chosen);
        }
        List<String> names = openMpi ? OPEN_MPI : MPICH;
        List<String> candidates = new ArrayList<>();
        installation()
                .ifPresent(prefix -> Stream.of("lib", "lib64", "lib/release")
                        .forEach(lib -> names.forEach(name ->
                                candidates.add(prefix.resolve(lib).resolve(name).toString()))));
        candidates.addAll(names);
        if (!endsJobOnDeath) { // srun does not say which family its PMI is meant for
            candidates.addAll(openMpi ? MPICH : OPEN_MPI);
        }
        return candidates;
    }

    /** The folder above the {@code bin} of the nearest ancestor that is one of MPI's own programs. */
    private static Optional<Path> installation() {
        return Stream.iterate(
                        ProcessHandle.current().parent(), Optional::isPresent, p -> p.flatMap(ProcessHandle::parent))
                .flatMap(process -> process.flatMap(p -> p.info().command()).stream())
                .map(Path::of)
                .filter(program -> PROGRAMS.contains(String.valueOf(program.getFileName())))
                .findFirst()
                .map(Path::getParent)
                .map(Path::getParent);
    }
}
