package tessera.launch.shell;

import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jdk.jshell.Diag;
import jdk.jshell.ExpressionSnippet;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.VarSnippet;
import tessera.comm.TesseraException;
import tessera.launch.program.ClassPath;

/** The shell's one JShell: it takes what the user types, and shows the values and the mistakes. */
final class Interpreter implements AutoCloseable {
    private static final String START = """
            import java.nio.file.*;
            import java.util.*;
            import java.util.stream.*;
            import org.ejml.simple.SimpleMatrix;
            import tessera.comm.*;
            import tessera.dmat.*;
            import tessera.glm.*;
            import tessera.glm.family.*;
            import tessera.grid.*;
            import tessera.io.*;
            import tessera.table.*;
            Communicator world = tessera.launch.shell.Workspace.world();
            Grid grid = Grid.of(world);
            """;

    private static final String HELP = """
            Type Java. Every line runs on all ranks, with world and grid defined and Tessera's packages imported:
              var a = DdMatrix.normal(grid, 1000, 1000, 42)
              a.solve(DdMatrix.normal(grid, 1000, 1, 7))
              Glm.of("y ~ x", Family.binomial()).fit(Tables.read(world, Path.of("data.csv")))
            /vars lists the variables, /help shows this, and /exit or Ctrl-D ends the shell.
            """;

    private final JShell jshell;
    private final PrintStream out = System.out;
    private boolean flawless = true;
    private String place = "";

    Interpreter(Engine engine) {
        jshell = JShell.builder().executionEngine(engine, Map.of()).build();
        jshell.addToClasspath(ClassPath.ofThisProcess());
        for (String line : START.lines().toList()) {
            Exception e = jshell.eval(line).getFirst().exception();
            if (e != null) {
                throw new TesseraException(String.valueOf(e.getMessage()), e);
            }
        }
    }

    SourceCodeAnalysis analysis() {
        return jshell.sourceCodeAnalysis();
    }

    /** Whether nothing has failed so far. */
    boolean isFlawless() {
        return flawless;
    }

    /** Has the messages about the next text name the line of a script on which it starts. */
    void startsOnLine(long number) {
        place = "Line " + number + ": ";
    }

    /** Whether the text ends in the middle of a statement, so that more lines must follow. */
    boolean isUnfinished(String text) {
        if (isCommand(text)) {
            return false;
        }
        var first = analysis().analyzeCompletion(text);
        return first.completeness().isComplete()
                ? !first.remaining().isBlank() && isUnfinished(first.remaining())
                : first.completeness() != Completeness.EMPTY;
    }

    /** Runs a command or any number of statements, up to the first that fails. Returns false for /exit. */
    boolean accept(String text) {
        switch (text.strip()) {
            case "/exit" -> {
                return false;
            }
            case "/help", "/?" -> out.print(HELP);
            case "/vars" ->
                jshell.variables()
                        .filter(variable -> variable.subKind() != Snippet.SubKind.TEMP_VAR_EXPRESSION_SUBKIND)
                        .forEach(variable -> out.println(variable.typeName() + " " + variable.name()));
            case String command when isCommand(command) -> complain("There is no command " + command + ". See /help.");
            default -> evaluateAll(text);
        }
        out.flush();
        return true;
    }

    @Override
    public void close() {
        jshell.close();
    }

    private static boolean isCommand(String text) {
        return text.strip().matches("/[^/*].*");
    }

    private void evaluateAll(String text) {
        var next = analysis().analyzeCompletion(text);
        while (next.completeness().isComplete() && evaluate(next.source())) {
            out.flush();
            next = analysis().analyzeCompletion(next.remaining());
        }
        if (!next.completeness().isComplete() && next.completeness() != Completeness.EMPTY) {
            complain("The input ends in the middle of a statement:\n"
                    + next.remaining().strip());
        }
    }

    private boolean evaluate(String source) {
        List<SnippetEvent> events = jshell.eval(source);
        for (SnippetEvent event : events) {
            if (event.causeSnippet() != null) {
                continue;
            }
            if (event.status() == Snippet.Status.REJECTED) {
                jshell.diagnostics(event.snippet())
                        .filter(Diag::isError)
                        .forEach(error -> complain(locate(error, source)));
                undeclare(event.snippet(), events);
                return false;
            }
            if (event.exception() != null) {
                complain(String.valueOf(event.exception().getMessage()));
                undeclare(event.snippet(), events);
                return false;
            }
            if (event.status() == Snippet.Status.RECOVERABLE_NOT_DEFINED
                    && event.snippet() instanceof VarSnippet named) {
                complain("Cannot declare " + named.name() + ": there is no "
                        + String.join(
                                " or ", jshell.unresolvedDependencies(named).toList()) + ".");
                undeclare(named, events);
                return false;
            }
            show(event);
        }
        return true;
    }

    private void show(SnippetEvent event) {
        String name = switch (event.snippet()) {
            case VarSnippet variable -> variable.name();
            case ExpressionSnippet expression -> expression.name();
            default -> null;
        };
        if (name != null && event.value() != null) {
            String value = event.value().stripTrailing();
            out.println(name + (value.contains("\n") ? " ==>\n" : " ==> ") + value);
        }
    }

    /** JShell keeps a variable whose declaration failed, as null, and forgets any earlier one of its name. */
    private void undeclare(Snippet failed, List<SnippetEvent> events) {
        if (!(failed instanceof VarSnippet)) {
            return;
        }
        jshell.drop(failed);
        for (SnippetEvent event : events) {
            if (event.status() == Snippet.Status.OVERWRITTEN && event.snippet() instanceof VarSnippet old) {
                jshell.eval("%1$s %2$s = (%1$s) tessera.launch.shell.Workspace.kept(\"%2$s\");"
                        .formatted(old.typeName(), old.name()));
            }
        }
    }

    /** The compiler's message, then the line that it is about, with a mark under the place. */
    private static String locate(Diag error, String source) {
        String message = error.getMessage(Locale.ROOT).replaceAll("\n *location: class *$", "");
        int position = Math.clamp(error.getPosition(), 0, source.length());
        int start = source.lastIndexOf('\n', position - 1) + 1;
        String line = source.substring(start).lines().findFirst().orElse("");
        return message + "\n" + line + "\n" + " ".repeat(position - start) + "^";
    }

    private void complain(String message) {
        flawless = false;
        out.flush();
        System.err.println(place + message);
    }
}
