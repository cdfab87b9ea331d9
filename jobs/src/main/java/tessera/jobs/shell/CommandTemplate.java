package tessera.jobs.shell;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tessera.comm.TesseraException;
import tessera.jobs.shell.QuoteTracker.Context;

/**
 * A shell command with placeholders. The script that runs first assigns each value to a variable, and has only the
 * variable's name at the placeholder. A shell never reads a variable's value as code, so even a misjudged quote cannot let
 * an item run anything. All strings are {@link ByteStrings}.
 */
public final class CommandTemplate {
    private static final Predicate<String> WHOLE_NUMBER =
            Pattern.compile("[-+]?[0-9]+").asMatchPredicate();

    /** A program's name, then arguments in which the shell expands nothing. */
    private static final Pattern SIMPLE_COMMAND = Pattern.compile(" *([\\w./][\\w./+-]*)(?: [^$`;&|<>()#\\n]*)?");

    private final List<CommandToken> tokens;
    private final String program;

    /** The tokens of the words that are written once for each value. */
    private final BitSet repeated = new BitSet();

    /**
     * Parses a command, given the names of the columns.
     *
     * @param repeatsWords whether {@code x{}y} gives {@code xay xby} for the values a and b, rather than {@code xa by}
     */
    public CommandTemplate(String command, List<String> header, boolean repeatsWords) {
        tokens = CommandToken.split(command, header);
        Matcher simple = SIMPLE_COMMAND.matcher(String.join("{}", fixedParts()));
        program = simple.matches() && tokens.getLast().context() == Context.PLAIN ? simple.group(1) : "";
        for (int at = 0; repeatsWords && at < tokens.size(); at++) {
            if (tokens.get(at).placeholder().filter(Placeholder::takesAllValues).isPresent()) {
                markWordAround(at);
            }
        }
    }

    /** Throws if the command has a replacement string of GNU Parallel that we do not fill in. */
    public static void refuseUnsupported(String command, boolean hasHeader) {
        var quotes = new QuoteTracker();
        for (int at = 0; at < command.length(); at += quotes.advance(command, at)) {
            Placeholder.refuseUnsupported(
                    command, at, !hasHeader && quotes.context().isCode());
        }
    }

    /**
     * A word reaches to the nearest separators, but takes in only quotes that open and close within it. So all of
     * {@code "{}".txt} is repeated, and only the placeholder of {@code "files: {}"}.
     */
    private void markWordAround(int placeholder) {
        int start = placeholder;
        int leftDepth = depth(start);
        while (start > 0 && !(tokens.get(start - 1).separatesWords() && depth(start - 1) <= leftDepth)) {
            leftDepth = Math.min(leftDepth, depth(--start));
        }
        int end = placeholder + 1;
        int rightDepth = depth(end);
        while (end < tokens.size() - 1 && !(tokens.get(end).separatesWords() && depth(end) <= rightDepth)) {
            rightDepth = Math.min(rightDepth, depth(++end));
        }
        int shared = Math.max(leftDepth, rightDepth);
        int from = placeholder;
        for (int at = placeholder; at >= start && depth(at) >= shared; at--) {
            from = depth(at) == shared ? at : from;
        }
        int to = placeholder + 1;
        for (int at = placeholder + 1; at <= end && depth(at) >= shared; at++) {
            to = depth(at) == shared ? at : to;
        }
        repeated.set(from, to);
    }

    private int depth(int token) {
        return tokens.get(token).depth();
    }

    /** Whether the command depends on the slot in which it runs. */
    public boolean usesSlot() {
        return tokens.stream()
                .flatMap(token -> token.placeholder().stream())
                .anyMatch(placeholder -> placeholder.change().equals("%"));
    }

    /** The command's own text before, between and after its placeholders. */
    public List<String> fixedParts() {
        return List.of(tokens.stream()
                .map(token -> token.text() + (token.placeholder().isEmpty() ? "" : "\0"))
                .collect(Collectors.joining())
                .split("\0", -1));
    }

    /** The command with the item written into it, as a dry run and the job log show it. */
    public String shown(Item item) {
        return fill(item, ShellQuoting::quoted, word -> word);
    }

    /** The script to run, which is all ASCII outside the user's own text. Throws if the item cannot safely go in. */
    public JobScript script(Item item) {
        for (CommandToken token : tokens) {
            if (token.placeholder().isPresent()) {
                requireSafe(token, token.placeholder().get().words(item));
            }
        }
        var assignments = new ArrayList<String>();

        UnaryOperator<String> reference = word -> {
            String variable = "_tessera_" + assignments.size();
            assignments.add(variable + "=" + ShellQuoting.escaped(word) + "; ");
            // One word with or without double quotes around it, so that even a misjudged place does not split it.
            return "${" + variable + "+\"$" + variable + "\"}";
        };
        String body = fill(item, reference, reference);
        return new JobScript(item.number(), item.slot(), String.join("", assignments), body, program);
    }

    private static void requireSafe(CommandToken place, List<String> words) {
        if (place.arithmetic() && !words.stream().allMatch(WHOLE_NUMBER)) {
            throw new TesseraException("it stands in shell arithmetic, but is not a whole number");
        }
        if (place.context() == Context.LITERAL_DOCUMENT) {
            throw new TesseraException("it stands in a here-document with a quoted end mark; take the quotes off");
        }
        if (words.stream().anyMatch(word -> word.contains("\0"))) {
            throw new TesseraException("it holds a NUL byte, which no command can be given");
        }
    }

    /**
     * Writes the values into the command.
     *
     * @param spelling how a value is written where the shell reads quotes
     * @param unquoted how it is written where the shell does not
     */
    private String fill(Item item, UnaryOperator<String> spelling, UnaryOperator<String> unquoted) {
        var flat = new Item(item.number(), item.header(), List.of(item.values()), item.slot());
        var command = new StringBuilder();
        for (int from = 0, to; from < tokens.size(); from = to) {
            boolean repeats = repeated.get(from);
            to = repeats ? repeated.nextClearBit(from) : repeated.nextSetBit(from);
            to = to < 0 ? tokens.size() : to;
            for (Item value : repeats ? eachValue(flat) : List.of(flat)) {
                for (CommandToken token : tokens.subList(from, to)) {
                    command.append(token.text());
                    if (token.placeholder().isPresent()) {
                        Placeholder placeholder = token.placeholder().get();
                        List<String> words = placeholder.words(placeholder.takesAllValues() ? value : flat);
                        command.append(spelled(words, token.context(), spelling, unquoted));
                    }
                }
                command.append(' ');
            }
            command.setLength(command.length() - 1);
        }
        return command.toString();
    }

    private static List<Item> eachValue(Item item) {
        return item.values().stream()
                .map(value -> new Item(item.number(), item.header(), List.of(List.of(value)), item.slot()))
                .toList();
    }

    private static String spelled(
            List<String> words, Context context, UnaryOperator<String> spelling, UnaryOperator<String> unquoted) {
        return switch (context) {
            case ARITHMETIC -> String.join(" ", words);
            case DOCUMENT, LITERAL_DOCUMENT, QUOTED_BRACES -> unquoted.apply(String.join(" ", words));
            case PLAIN, PARENTHESES, CASE, BRACES, BACKTICKS, COMMENT ->
                words.stream().map(spelling).collect(Collectors.joining(" "));
            case SINGLE -> inQuotes(words, spelling, "'", "'");
            case ESCAPED -> inQuotes(words, spelling, "'", "$'");
            case DOUBLE -> inQuotes(words, spelling, "\"", "\"");
        };
    }

    /** Steps out of the user's quotes, unless the word means the same inside them. */
    private static String inQuotes(List<String> words, UnaryOperator<String> spelling, String close, String reopen) {
        String word = String.join(" ", words);
        String spelled = spelling.apply(word);
        return spelled.equals(word) ? word : close + spelled + reopen;
    }
}
