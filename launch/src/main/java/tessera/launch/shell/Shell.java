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
    public boolean runOnThreads(int ranks) {
        var session = Session.owningProcess(ranks);
        boolean flawless = lead(new ThreadCrew(session));
        session.reportProfile();
        return flawless;
    }

    /** Runs on ranks that a launcher started. Collective. */
    public boolean runOn(Communicator world) {
        var crew = new ProcessCrew(world);
        if (world.rank() != 0) {
            crew.follow();
            return true;
        }
        boolean flawless = lead(crew);
        crew.perform(Order.of(Order.Kind.END));
        return flawless;
    }

    private boolean lead(Crew crew) {
        try (var interpreter = new Interpreter(new Engine(crew))) {
            var dialogue = new Dialogue(interpreter);
            if (prompt) {
                // On the prompt's stream, since a launcher relays the two streams in no fixed order.
                System.out.println("Every line runs on " + crew.size() + (crew.size() == 1 ? " rank" : " ranks")
                        + ". /help says more, and /exit leaves.");
            }
            if (script != null) {
                dialogue.follow(Files.newInputStream(script), prompt);
            } else if (StandardStreams.isTerminal()) {
                new LineEditor(dialogue, interpreter.analysis()).run();
            } else {
                dialogue.follow(System.in, prompt);
            }
            return prompt || interpreter.isFlawless();
        } catch (IOException e) {
            throw new TesseraException("Cannot read the shell's input (" + e + ").", e);
        }
    }
}
