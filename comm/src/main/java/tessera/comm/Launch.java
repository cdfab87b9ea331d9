package tessera.comm;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How this process was started, read from its arguments and environment without joining the job.
 *
 * @param rank the rank that the launcher announced; 0 if it announced none
 * @param programArguments the arguments of {@code main}, without those that the launcher added
 */
public record Launch(Kind kind, int rank, List<String> programArguments) {
    public enum Kind {
        /** By plain {@code java}: the ranks will be threads. */
        EMBEDDED,
        /** By {@code mpirun}, {@code mpiexec} or {@code srun}. */
        MPI,
        /** By MPJ Express's {@code mpjrun}. */
        MPJ
    }

    public Launch {
        programArguments = List.copyOf(programArguments);
    }

    public static Launch detect(String[] args) {
        return detect(List.of(args), System.getenv());
    }

    static Launch detect(List<String> args, Map<String, String> environment) {
        int added = mpjArguments(args);
        if (added > 0) {
            return new Launch(Kind.MPJ, Integer.parseInt(args.getFirst()), args.subList(added, args.size()));
        }
        Optional<Integer> rank = List.of("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK").stream()
                .flatMap(name -> Optional.ofNullable(environment.get(name)).stream())
                .map(Integer::parseInt)
                .findFirst();
        return new Launch(rank.isPresent() ? Kind.MPI : Kind.EMBEDDED, rank.orElse(0), args);
    }

    /** MPJ puts a number, a configuration and the device's name before the program's arguments; hybdev five more. */
    private static int mpjArguments(List<String> args) {
        if (args.size() < 3 || !args.getFirst().matches("[0-9]{1,9}")) {
            return 0;
        }
        return switch (args.get(2)) {
            case "smpdev", "niodev" -> 3;
            case "hybdev" -> args.size() >= 8 ? 8 : 0;
            default -> 0;
        };
    }
}
