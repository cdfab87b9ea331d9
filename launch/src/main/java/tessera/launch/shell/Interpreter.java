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
import tessera.launch.start.Installation;

/** The shell's one JShell: it runs Java, and shows the values and the mistakes. */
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
            import tessera.report.*;
            import tessera.table.*;
            Communicator world = tessera.launch.shell.Workspace.world();
            Grid grid = Grid.of(world);
            """;

    private final JShell jshell;
    private final PrintStream out = System.out;
    private boolean succeeded = true;
    private String place = "";

    Interpreter(RankExecutionControl engine) {
        jshell = JShell.builder().executionEngine(engine, Map.of()).build();
        jshell.addToClasspath(Installation.classPath());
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
    boolean hasSucceeded() {
        return succeeded;
    }

    /** Sets the words that stand before each message from now on. */
    void locateMistakes(String place) {
        this.place = place;
    }

    /** Whether the text ends in the middle of a statement. */
    boolean isUnfinished(String text) {
        var first = analysis().analyzeCompletion(text);
        return first.completeness().isComplete()
                ? !first.remaining().isBlank() && isUnfinished(first.remaining())
                : first.completeness() != Completeness.EMPTY;
    }

    /** The type and name of each variable that has been declared. */
    List<String> variables() {
        return jshell.variables()
                .filter(variable -> variable.subKind() != Snippet.SubKind.TEMP_VAR_EXPRESSION_SUBKIND)
                .map(variable -> variable.typeName() + " " + variable.name())
                .toList();
    }

    /** Runs any number of statements, up to the first that fails. Returns whether none did. */
    boolean evaluate(String text) {
        var next = analysis().analyzeCompletion(text);
        for (; next.completeness().isComplete(); next = analysis().analyzeCompletion(next.remaining())) {
            if (!evaluateOne(next.source())) {
                return false;
            }
            out.flush();
        }
        if (next.completeness() != Completeness.EMPTY) {
            complain("The input ends in the middle of a statement:\n"
                    + next.remaining().strip());
        }
        return next.completeness() == Completeness.EMPTY;
    }

    @Override
    public void close() {
        jshell.close();
    }

    private boolean evaluateOne(String source) {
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

    /** Shows a mistake. */
    void complain(String message) {
        succeeded = false;
        out.flush();
        System.err.println(place + message);
    }
}
