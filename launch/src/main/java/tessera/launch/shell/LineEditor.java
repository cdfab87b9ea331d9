package tessera.launch.shell;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.Suggestion;
import org.jline.reader.Candidate;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser.ParseContext;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** The prompt on a terminal, with history, completion and the editing of a statement over several lines. */
final class LineEditor {
    private final Repl repl;
    private final SourceCodeAnalysis analysis;

    LineEditor(Repl repl, SourceCodeAnalysis analysis) {
        this.repl = repl;
        this.analysis = analysis;
    }

    void run() throws IOException {
        // Asking the terminal about graphemes would swallow what was typed while the shell started.
        try (var terminal =
                TerminalBuilder.builder().system(true).graphemeCluster(false).build()) {
            Thread typist = Thread.currentThread();
            terminal.handle(Signal.INT, _ -> typist.interrupt());
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .parser(this::parse)
                    .completer((_, line, candidates) -> candidates.addAll(complete(line)))
                    .variable(LineReader.HISTORY_FILE, historyFile())
                    .variable(LineReader.SECONDARY_PROMPT_PATTERN, Repl.MORE)
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .build();
            while (!repl.isOver()) {
                try {
                    // A Ctrl-C that came too late for the last line is not meant for this one.
                    var _ = Thread.interrupted();
                    repl.accept(reader.readLine(Repl.PROMPT));
                } catch (UserInterruptException abandoned) {
                    // Ctrl-C drops what was typed.
                } catch (EndOfFileException e) {
                    return;
                }
            }
        }
    }

    private ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE && repl.isUnfinished(line)) {
            throw new EOFError(-1, cursor, "unfinished");
        }
        int start = cursor;
        while (start > 0 && Character.isJavaIdentifierPart(line.charAt(start - 1))) {
            start--;
        }
        return new Typed(line, cursor, line.substring(start, cursor));
    }

    private List<Candidate> complete(ParsedLine typed) {
        Stream<String> words = typed.line().matches("/\\w*")
                ? Repl.COMMANDS.stream()
                : analysis.completionSuggestions(typed.line(), typed.cursor(), new int[1]).stream()
                        .map(Suggestion::continuation);
        return words.distinct()
                .map(word -> new Candidate(word, word, null, null, null, null, false))
                .toList();
    }

    /**
     * Null if there is no place for it, as on a compute node with a read-only home. Java's own idea of the home folder
     * ignores HOME, and is "?" for a user that a container does not know.
     */
    private static @Nullable Path historyFile() {
        Optional<Path> state =
                folder("XDG_STATE_HOME").or(() -> folder("HOME").map(home -> home.resolve(".local/state")));
        if (state.isEmpty()) {
            return null;
        }
        try {
            Path file = Files.createDirectories(state.get().resolve("tessera")).resolve("history");
            return Files.write(file, new byte[0], CREATE, APPEND);
        } catch (IOException e) {
            System.err.println("note: The history will not be kept: " + state.get() + " cannot be written to.");
            return null;
        }
    }

    private static Optional<Path> folder(String variable) {
        return Optional.ofNullable(System.getenv(variable)).map(Path::of).filter(Path::isAbsolute);
    }

    /** What has been typed, where the one word that matters is the name before the cursor. */
    private record Typed(String line, int cursor, String word) implements CompletingParsedLine {
        @Override
        public List<String> words() {
            return List.of(word);
        }

        @Override
        public int wordIndex() {
            return 0;
        }

        @Override
        public int wordCursor() {
            return word.length();
        }

        @Override
        public int rawWordCursor() {
            return word.length();
        }

        @Override
        public int rawWordLength() {
            return word.length();
        }

        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate;
        }
    }
}
