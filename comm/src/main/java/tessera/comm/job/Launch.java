package tessera.comm.job;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * How this process was started, read from its arguments and environment without joining the job.
 *
 * @param rank 0 in exactly one of the job's processes, and usually the rank that this one will have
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
            // Under hybdev the first argument counts within a host, and the sixth counts the hosts.
            int rank = Integer.parseInt(args.getFirst())
                    + (added == 8 ? Integer.parseInt(args.get(5)) * Integer.parseInt(args.get(1)) : 0);
            return new Launch(Kind.MPJ, rank, args.subList(added, args.size()));
        }
        return MpiLauncher.detect(environment)
                .map(launcher -> new Launch(Kind.MPI, launcher.rank(), args))
                .orElse(new Launch(Kind.EMBEDDED, 0, args));
    }

    /**
     * Shows why this process is about to end, unless the reason is empty. Rank 0 probably has the same reason, so the others
     * first give it time to speak and end the job.
     */
    public void showOnce(String reason) {
        if (rank > 0) {
            Pause.of(Duration.ofSeconds(2));
        }
        FailureReport.show(reason);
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
