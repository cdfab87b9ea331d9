package tessera.jobs;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/**
 * A shell that starts one job after another. Forking this small process costs much less than starting one from the JVM,
 * which goes through a helper program. It ends when its input does.
 *
 * <p>A job gets a new bash unless it could not tell the difference: a program with plain arguments is started directly,
 * as make does, which halves the cost of a short job. Functions and most built-in commands could see {@code $$}.
 */
final class Spawner {
    /** On one line, so that bash's messages name line 1 whichever way a job runs. */
    private static final String LOOP = """
            case $(type -t -- "$1"):$1 in \
              file:*) _tessera_start=exec ;; \
              builtin:echo | builtin:true | builtin:false) _tessera_start=builtin ;; \
              *) _tessera_start= ;; \
            esac; \
            while IFS= read -r _tessera_order; do \
              eval "set -- $_tessera_order"; \
              if [[ $_tessera_start ]]; then (eval "$1 $_tessera_start $2") </dev/null >"$3" 2>"$4"; \
              else "$BASH" --norc -c "$1$2" </dev/null >"$3" 2>"$4"; fi; \
              echo $?; \
            done""";

    private final Children children;
    private final Process shell;
    private final OutputStream orders;
    private final BufferedReader statuses;

    /** For scripts with this {@link Script#program}. */
    Spawner(Children children, String program) throws IOException {
        this.children = children;
        // Without --norc, bash reads the user's .bashrc whenever it believes that sshd started it.
        shell = children.start(
                new ProcessBuilder("bash", "--norc", "-c", LOOP, "bash", program).redirectError(Redirect.DISCARD));
        orders = shell.getOutputStream();
        statuses = shell.inputReader();
    }

    /** Runs a script with no input, and returns its exit status. After an exception, the spawner is spent. */
    int run(Script script, Path out, Path err) throws IOException {
        orders.write(Raw.bytes(String.join(
                        " ",
                        Template.escaped(script.assignments()),
                        Template.escaped(script.body()),
                        word(out),
                        word(err))
                + "\n"));
        orders.flush();
        String status = statuses.readLine();
        if (status == null) {
            var _ = children.await(shell);
            throw new IOException("the shell that started it was killed");
        }
        return children.noted(Integer.parseInt(status));
    }

    private static String word(Path file) {
        return Template.escaped(Raw.of(file.toString()));
    }
}
