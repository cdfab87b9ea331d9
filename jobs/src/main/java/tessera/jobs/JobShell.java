package tessera.jobs;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import tessera.jobs.process.ChildProcesses;
import tessera.jobs.shell.ByteStrings;
import tessera.jobs.shell.JobScript;
import tessera.jobs.shell.ShellQuoting;

/**
 * A shell that starts one job after another. Forking this small process costs much less than starting one from the JVM,
 * which goes through a helper program. It ends when its input does.
 *
 * <p>A job gets a new bash unless it could not tell the difference: a program with plain arguments is started directly,
 * as make does, which halves the cost of a short job. Functions and most built-in commands could see {@code $$}.
 */
final class JobShell {
    /**
     * Takes the program, the scratch folder and the marker's name. Then reads a line for each job, with its number, its slot,
     * the names of its two output files, its assignments, and its body unless that is the same as before: bash reads a pipe
     * byte by byte, so lines must be short. It answers with the status, except after Ctrl-C.
     *
     * <p>It is on one line, so that bash's messages name line 1 whichever way a job runs. A long script cannot be an argument.
     */
    private static final String LOOP = """
            case $(type -t -- "$1"):$1 in \
              file:*) _tessera_start=exec ;; \
              builtin:echo | builtin:true | builtin:false) _tessera_start=builtin ;; \
              *) _tessera_start= ;; \
            esac; \
            _tessera_dir=$2 _tessera_marker=$3; \
            trap 'exit 130' INT; \
            while IFS= read -r _tessera_order; do \
              eval "set -- $_tessera_order"; \
              _tessera_body=${6-$_tessera_body}; \
              export "$_tessera_marker=$1" PARALLEL_SEQ=$1 PARALLEL_JOBSLOT=$2; \
              if [[ $_tessera_start ]]; then \
                (eval "$5 $_tessera_start $_tessera_body") </dev/null >"$_tessera_dir/$3" 2>"$_tessera_dir/$4"; \
              elif ((${#5} + ${#_tessera_body} < 30000)); then \
                "$BASH" --norc -c "$5$_tessera_body" </dev/null >"$_tessera_dir/$3" 2>"$_tessera_dir/$4"; \
              else \
                "$BASH" --norc -c '. /dev/fd/3' 3<<<"$5$_tessera_body" </dev/null >"$_tessera_dir/$3" 2>"$_tessera_dir/$4"; \
              fi; \
              echo "= $? $HOSTNAME"; \
            done""";

    private static final String ANSWER = "= ";
    private static final int SIGNALLED = 128;

    private final ChildProcesses children;
    private final Process shell;
    private final OutputStream orders;
    private final BufferedReader answers;
    private String body = "";

    /** For scripts with this {@link JobScript#program}. */
    JobShell(ChildProcesses children, String program) throws IOException {
        this.children = children;
        // Without --norc, bash reads the user's .bashrc whenever it believes that sshd started it.
        var builder = new ProcessBuilder(
                "bash",
                "--norc",
                "-c",
                LOOP,
                "bash",
                program,
                children.scratch().path().toString(),
                children.marker());
        shell = children.start(builder.redirectErrorStream(true)).getFirst();
        orders = shell.getOutputStream();
        answers = shell.inputReader();
    }

    /** Runs a script with no input, and two scratch files for its output. If the job is {@link JobExit.Kind#LOST}, so is this shell. */
    JobExit run(JobScript script, Path out, Path err) {
        long start = System.currentTimeMillis();
        long clock = System.nanoTime();
        List<String> answer = List.of();
        // Only by a message does bash tell a job that was killed from one that exited with the same status.
        boolean complained = false;
        try {
            send(script, out, err);
            String line = answers.readLine();
            for (; line != null && !line.startsWith(ANSWER); line = answers.readLine()) {
                complained = true;
            }
            answer = line == null ? answer : List.of(line.split(" ", 3));
        } catch (IOException _) {
            // The shell has died, so there is no answer.
        }
        long millis = (System.nanoTime() - clock) / 1_000_000;
        if (answer.isEmpty()) {
            var _ = children.await(shell);
            return new JobExit(
                    JobExit.Kind.LOST, JobExit.NO_STATUS, "", start, millis, "the shell that started it was killed");
        }
        int status = Integer.parseInt(answer.get(1));
        JobExit.Kind kind = complained && status > SIGNALLED ? JobExit.Kind.SIGNALLED : JobExit.Kind.EXITED;
        return new JobExit(kind, status, answer.get(2), start, millis, status == 0 ? "" : "exit status " + status);
    }

    private void send(JobScript script, Path out, Path err) throws IOException {
        var order = new StringBuilder();
        order.append(script.job()).append(' ').append(script.slot()).append(' ');
        order.append(out.getFileName()).append(' ').append(err.getFileName()).append(' ');
        order.append(ShellQuoting.escaped(script.assignments()));
        if (!script.body().equals(body)) {
            body = script.body();
            order.append(' ').append(ShellQuoting.escaped(body));
        }
        orders.write(ByteStrings.bytes(order.append('\n').toString()));
        orders.flush();
    }

    /** Ends this shell and all processes of the job that it runs. Takes up to half a second; for any thread. */
    void terminate(long job) {
        children.terminate(shell, Long.toString(job));
    }
}
