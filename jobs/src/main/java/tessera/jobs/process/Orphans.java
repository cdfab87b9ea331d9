package tessera.jobs.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds descendants whose parents have died. Ctrl-C reaches a job's shell at the same moment as us, and what that shell
 * had put in the background ignores the signal and is then no longer our descendant. It still has our process group and
 * an environment variable that we set. Only Linux shows those; elsewhere none are found.
 */
final class Orphans {
    /** In /proc/PID/stat, after the command's name come the state, the parent and the process group. */
    private static final int GROUP_FIELD = 2;

    private Orphans() {}

    /** The processes of this process group whose environment holds the text. One that left the group meant to outlive us. */
    static Stream<ProcessHandle> marked(String text) {
        Optional<String> ours = group(ProcessHandle.current());
        return ours.isEmpty()
                ? Stream.empty()
                : ProcessHandle.allProcesses()
                        .filter(process -> group(process).equals(ours)
                                && read(process, "environ").orElse("").contains(text));
    }

    private static Optional<String> group(ProcessHandle process) {
        return read(process, "stat")
                .flatMap(stat -> Stream.of(stat.substring(stat.lastIndexOf(')') + 1)
                                .strip()
                                .split(" ", -1))
                        .skip(GROUP_FIELD)
                        .findFirst());
    }

    private static Optional<String> read(ProcessHandle process, String file) {
        try {
            return Optional.of(Files.readString(Path.of("/proc", Long.toString(process.pid()), file), ISO_8859_1));
        } catch (IOException _) {
            return Optional.empty(); // It has ended, or is another user's.
        }
    }
}
