package tessera.launch.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gathers lines into entries, carries out those that are the shell's own commands, and passes on the Java. */
final class Repl {
    static final String PROMPT = "tessera> ";
    static final String MORE = "    ...> ";
    static final List<String> COMMANDS = List.of("vars", "open", "help", "exit");

    private static final String HELP = """
            Type Java. Every line runs on all ranks, with world and grid defined and Tessera's packages imported:
              var a = DdMatrix.normal(grid, 1000, 1000, 42)
              a.solve(DdMatrix.normal(grid, 1000, 1, 7))
              Glm.of("y ~ x", Family.binomial()).fit(Tables.read(world, Path.of("data.csv")))
            /vars        lists the variables
            /open FILE   runs the lines of a file
            /help        shows this
            /exit        leaves, as does Ctrl-D
            """;

    private final Interpreter interpreter;
    private final Set<Path> opened = new HashSet<>();
    private boolean over;

    Repl(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    /** Whether /exit has come. */
    boolean isOver() {
        return over;
    }

    /** Whether more lines must follow before the text is an entry. */
    boolean isUnfinished(String text) {
        return !isCommand(text) && interpreter.isUnfinished(text);
    }

    /** Takes a stream's lines until it ends, and closes it. Unless someone is typing them, mistakes name their line. */
    void follow(InputStream input, boolean typed) throws IOException {
        follow(input, typed, "");
    }

    /** Takes a command, or any number of statements. */
    void accept(String text) {
        switch (text.strip()) {
            case "/exit" -> over = true;
            case "/help", "/?" -> System.out.print(HELP);
            case "/vars" -> interpreter.variables().forEach(System.out::println);
            case "/open" -> interpreter.complain("Give the file to run, as in /open steps.jsh.");
            case String command when command.startsWith("/open ") -> open(command.replaceFirst("/open +", ""));
            case String command
            when isCommand(command) -> interpreter.complain("There is no command " + command + ". See /help.");
            case String word
            when word.matches("(help|exit|quit|q)(\\(\\))?") -> {
                if (!interpreter.evaluate(text)) {
                    System.err.println("/help shows help, and /exit leaves.");
                }
            }
            default -> interpreter.evaluate(text);
        }
        System.out.flush();
    }

    private static boolean isCommand(String text) {
        return text.strip().matches("/[^/*].*");
    }

    private void follow(InputStream input, boolean typed, String ofFile) throws IOException {
        try (var lines = new BufferedReader(new InputStreamReader(input, UTF_8))) {
            var text = new StringBuilder();
            String line = "";
            for (long number = 1; line != null && !over; number++) {
                if (typed) {
                    System.out.print(text.isEmpty() ? PROMPT : MORE);
                    System.out.flush();
                } else if (text.isEmpty()) {
                    interpreter.locateMistakes("Line " + number + ofFile + ": ");
                }
                line = lines.readLine();
                text.append(line == null ? "" : line.replaceFirst("^\uFEFF", "") + "\n");
                if (line == null || !isUnfinished(text.toString())) {
                    accept(text.toString());
                    text.setLength(0);
                }
            }
        } finally {
            interpreter.locateMistakes("");
        }
    }

    private void open(String name) {
        try {
            Path file = Path.of(name).toRealPath();
            if (Files.isDirectory(file)) {
                interpreter.complain(name + " is a folder, not a script.");
            } else if (!opened.add(file)) {
                interpreter.complain(name + " opens itself.");
            } else {
                try {
                    follow(Files.newInputStream(file), false, " of " + name);
                } finally {
                    opened.remove(file);
                }
            }
        } catch (IOException | InvalidPathException e) {
            interpreter.complain("Cannot read the script " + name + ".");
        }
    }
}
