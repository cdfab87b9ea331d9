package tessera.launch.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Session;
import tessera.comm.TesseraException;
import tessera.launch.start.StandardStreams;

/**
 * A shell and where its lines come from: a script, or else the terminal or whatever standard input is. Its methods return
 * false if a script, from a file or a pipe, had a mistake.
 *
 * @param prompt whether someone is typing
 */
public record Shell(@Nullable Path script, boolean prompt) {
    /** Runs on embedded ranks. */
    public boolean runOn(Session session) {
        boolean succeeded = lead(new EmbeddedRanks(session));
        session.reportProfile();
        return succeeded;
    }

    /** Runs on ranks that a launcher started. Collective. */
    public boolean runOn(Communicator world) {
        var ranks = new LaunchedRanks(world);
        if (world.rank() != 0) {
            ranks.follow();
            return true;
        }
        boolean succeeded = lead(ranks);
        ranks.perform(Instruction.of(Instruction.Kind.END));
        return succeeded;
    }

    private boolean lead(ShellRanks ranks) {
        try (var interpreter = new Interpreter(new RankExecutionControl(ranks))) {
            var repl = new Repl(interpreter);
            if (prompt) {
                // On the prompt's stream, since a launcher relays the two streams in no fixed order.
                System.out.println("Every line runs on " + ranks.size() + (ranks.size() == 1 ? " rank" : " ranks")
                        + ". /help says more, and /exit leaves.");
            }
            if (script != null) {
                repl.follow(Files.newInputStream(script), prompt);
            } else if (StandardStreams.isTerminal()) {
                new LineEditor(repl, interpreter.analysis()).run();
            } else {
                repl.follow(System.in, prompt);
            }
            return prompt || interpreter.hasSucceeded();
        } catch (IOException e) {
            throw new TesseraException("Cannot read the shell's input (" + e + ").", e);
        }
    }
}
