package tessera.launch.start;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tessera.comm.job.Settings;

/**
 * A command line to run on ranks in other processes.
 *
 * @param arguments all of its words; the ranks see that a launcher started them, and so do not act on --via again
 * @param ranks null if the user named no count
 * @param hosts null for this host alone, or for the hosts of a batch system's allocation
 * @param interactive whether rank 0 reads what someone may type
 */
public record JobRequest(
        List<String> arguments,
        @Nullable Integer ranks,
        @Nullable Path hosts,
        boolean interactive) {
    /** What the ranks cannot see for themselves, since their streams are pipes. */
    List<String> jvmOptions() {
        return List.of(
                "-D" + Settings.TERMINAL + "=" + Settings.current().terminal(),
                "-D" + StandardStreams.TYPED + "=" + (interactive && StandardStreams.isTyped()));
    }

    /** The count that was asked for, or else a rank for each core, taking all hosts to be like this one. */
    int ranksOn(int hostCount) {
        return Objects.requireNonNullElse(
                ranks, hostCount * Runtime.getRuntime().availableProcessors());
    }
}
