package tessera.comm.job;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A shell that deletes a file if this process dies without running any code, as under {@code kill -9} or MPICH's
 * launcher. It waits for the end of a pipe, which the system closes however the process ends.
 */
final class TempFileGuard {
    private static final String SCRIPT = "trap '' HUP INT TERM; read -r _ || rm -f -- \"$1\"";

    /** Leaves the process group, which launchers kill as a whole. */
    private static final Path SETSID = Path.of("/usr/bin/setsid");

    private TempFileGuard() {}

    /** Running the result dismisses the shell. Where none can be started, the file goes unguarded. */
    static Runnable start(Path file) {
        List<String> command = new ArrayList<>(Files.isExecutable(SETSID) ? List.of(SETSID.toString()) : List.of());
        command.addAll(List.of(
                "/bin/sh",
                "-c",
                SCRIPT,
                "tessera-temp-file-guard",
                file.toAbsolutePath().toString()));
        try {
            Process shell = new ProcessBuilder(command)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
            return () -> dismiss(shell);
        } catch (IOException e) {
            return () -> {};
        }
    }

    private static void dismiss(Process shell) {
        try (var pipe = shell.getOutputStream()) {
            pipe.write('\n');
        } catch (IOException e) {
            // It has gone already, which is all that was wanted.
        }
    }
}
