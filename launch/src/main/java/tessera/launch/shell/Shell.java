package tessera.launch.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;

/**
 * A shell and where its lines come from: a script, or else the terminal or whatever standard input is. Its methods return
 * false if a script, from a file or a pipe, had a mistake.
 *
 * @param prompt whether someone is typing although standard input is no terminal
 */
public record Shell(@Nullable Path script, boolean prompt) {
    static final String PROMPT = "tessera> ";
    static final String MORE = "    ...> ";

    public boolean runOnThreads(int ranks) {
        return lead(new ThreadCrew(ranks));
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
        try (var input = script == null ? System.in : Files.newInputStream(script);
                var interpreter = new Interpreter(new Engine(crew))) {
            boolean terminal =
                    script == null && Stream.ofNullable(System.console()).anyMatch(Console::isTerminal);
            if (terminal || prompt) {
                System.err.println("Every line runs on " + crew.size() + (crew.size() == 1 ? " rank" : " ranks")
                        + ". /help says more, and /exit leaves.");
            }
            if (terminal) {
                new LineEditor(interpreter).run();
            } else {
                read(input, interpreter);
            }
            return terminal || prompt || interpreter.isFlawless();
        } catch (IOException e) {
            throw new TesseraException("Cannot read the shell's input (" + e + ").", e);
        }
    }

    private void read(InputStream input, Interpreter interpreter) throws IOException {
        var lines = new BufferedReader(new InputStreamReader(input, UTF_8));
        var text = new StringBuilder();
        long number = 1;
        for (boolean more = true; more; number++) {
            if (prompt) {
                System.out.print(text.isEmpty() ? PROMPT : MORE);
                System.out.flush();
            } else if (text.isEmpty()) {
                interpreter.startsOnLine(number);
            }
            String line = lines.readLine();
            text.append(line == null ? "" : line.replaceFirst("^\uFEFF", "") + "\n");
            if (line == null || !interpreter.isUnfinished(text.toString())) {
                more = interpreter.accept(text.toString()) && line != null;
                text.setLength(0);
            }
        }
    }
}
