package tessera.launch.jobs;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/**
 * A shell that starts one job after another, each in a new bash. Forking this small process costs much less than
 * starting one from the JVM, which goes through a helper program. It ends when its input does.
 */
final class Spawner {
    private final OutputStream orders;
    private final BufferedReader statuses;

    Spawner(Children children) throws IOException {
        // Without --norc, bash reads the user's .bashrc whenever it believes that sshd started it.
        Process shell = children.start(new ProcessBuilder("bash", "--norc").redirectError(Redirect.DISCARD));
        orders = shell.getOutputStream();
        statuses = shell.inputReader();
    }

    /** Runs a {@link Raw} script with no input, and returns its exit status. After an exception, the spawner is spent. */
    int run(String script, Path out, Path err) throws IOException {
        orders.write(Raw.bytes("\"$BASH\" --norc -c " + Template.escaped(script) + " </dev/null >" + word(out) + " 2>"
                + word(err) + "; echo $?\n"));
        orders.flush();
        String status = statuses.readLine();
        if (status == null) {
            throw new IOException("the shell that started it was killed");
        }
        return Integer.parseInt(status);
    }

    private static String word(Path file) {
        return Template.escaped(Raw.of(file.toString()));
    }
}
