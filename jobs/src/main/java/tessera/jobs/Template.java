package tessera.jobs;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tessera.comm.TesseraException;
import tessera.jobs.Quoting.Context;

/**
 * A shell command with placeholders. The script that runs first assigns each value to a variable, and has only the
 * variable's name at the placeholder. A shell never reads a variable's value as code, so even a misjudged quote cannot let
 * an item run anything. All strings are {@link Raw}.
 */
final class Template {
    private static final Predicate<String> NEEDS_NO_QUOTES =
            Pattern.compile("[-_.+a-zA-Z0-9/]+").asMatchPredicate();
    private static final Predicate<String> WHOLE_NUMBER =
            Pattern.compile("[-+]?[0-9]+").asMatchPredicate();

    /** A program's name and then words in which the shell expands nothing, with each placeholder taken for one. */
    private static final Pattern SIMPLE_COMMAND = Pattern.compile(" *([\\w./][\\w./+-]*)(?: [^$`;&|<>()#\\n]*)?");

    /** A placeholder, and the text between it and the one before. */
    private record Hole(String before, Placeholder placeholder, Context context, boolean arithmetic) {}

    private final List<Hole> holes = new ArrayList<>();
    private final String end;
    private final String program;

    /** A command without a placeholder gets one at its end. */
    Template(String command, List<String> names) {
        var quoting = new Quoting();
        var literal = new StringBuilder();
        for (int at = 0; at < command.length(); ) {
            // A backslash would act on the quote that we put after it.
            boolean escaped = quoting.context() != Context.SINGLE && command.charAt(at) == '\\';
            Optional<Placeholder> found = Placeholder.at(command, escaped ? at + 1 : at, names);
            if (found.isPresent()) {
                Context context = quoting.context();
                boolean kept = escaped && (context.isDoubleQuoted() || context == Context.ESCAPED);
                at += found.get().length() + (escaped ? 1 : 0);
                String left = holes.stream().map(Hole::before).collect(Collectors.joining()) + literal;
                boolean arithmetic = quoting.isArithmetic() || Arithmetic.liesBetween(left, command.substring(at));
                holes.add(new Hole(literal + (kept ? "\\\\" : ""), found.get(), context, arithmetic));
                literal.setLength(0);
            } else {
                int length = quoting.advance(command, at);
                literal.append(command, at, at + length);
                at += length;
            }
        }
        if (holes.isEmpty()) {
            holes.add(new Hole(literal + " ", Placeholder.ALL, quoting.context(), false));
            literal.setLength(0);
        }
        end = literal.toString();
        Matcher simple = SIMPLE_COMMAND.matcher(
                holes.stream().map(Hole::before).collect(Collectors.joining("{}", "", "{}" + end)));
        program = simple.matches() && quoting.context() == Context.PLAIN ? simple.group(1) : "";
    }

    /** The command with the item written into it, as {@code --dry-run} shows it. */
    String shown(Item item) {
        return fill(item, Template::quoted, word -> word);
    }

    /** The script to run, which is all ASCII outside the user's own text. Throws if the item cannot safely go in. */
    Script script(Item item) {
        for (Hole hole : holes) {
            List<String> words = hole.placeholder.words(item);
            if (hole.arithmetic && !words.stream().allMatch(WHOLE_NUMBER)) {
                throw new TesseraException("it stands in shell arithmetic, but is not a whole number");
            }
            if (hole.context == Context.LITERAL_DOCUMENT) {
                throw new TesseraException("it stands in a here-document with a quoted end mark; take the quotes off");
            }
            if (words.stream().anyMatch(word -> word.contains("\0"))) {
                throw new TesseraException("it holds a NUL byte, which no command can be given");
            }
        }
        var assignments = new ArrayList<String>();
        UnaryOperator<String> reference = word -> {
            String variable = "_tessera_" + assignments.size();
            assignments.add(variable + "=" + escaped(word) + "; ");
            // One word with or without double quotes around it, so that even a misjudged place does not split it.
            return "${" + variable + "+\"$" + variable + "\"}";
        };
        String body = fill(item, reference, reference);
        return new Script(item.number(), String.join("", assignments), body, program);
    }

    private String fill(Item item, UnaryOperator<String> spelling, UnaryOperator<String> unquoted) {
        var command = new StringBuilder();
        for (Hole hole : holes) {
            List<String> words = hole.placeholder.words(item);
            command.append(hole.before)
                    .append(
                            switch (hole.context) {
                                case ARITHMETIC -> String.join(" ", words);
                                case DOCUMENT, LITERAL_DOCUMENT, QUOTED_BRACES ->
                                    unquoted.apply(String.join(" ", words));
                                case PLAIN, PARENTHESES, CASE, BRACES, BACKTICKS, COMMENT ->
                                    words.stream().map(spelling).collect(Collectors.joining(" "));
                                case SINGLE -> inQuotes(words, spelling, "'", "'");
                                case ESCAPED -> inQuotes(words, spelling, "'", "$'");
                                case DOUBLE -> inQuotes(words, spelling, "\"", "\"");
                            });
        }
        return command.append(end).toString();
    }

    /** Steps out of the user's quotes, unless the word means the same inside them. */
    private static String inQuotes(List<String> words, UnaryOperator<String> spelling, String close, String reopen) {
        String word = String.join(" ", words);
        String spelled = spelling.apply(word);
        return spelled.equals(word) ? word : close + spelled + reopen;
    }

    /** Spelled as GNU Parallel does. */
    private static String quoted(String word) {
        if (NEEDS_NO_QUOTES.test(word)) {
            return word;
        }
        String whole = "'" + word.replace("'", "'\"'\"'") + "'";
        int from = word.startsWith("'") ? 2 : 0;
        return whole.substring(from, whole.length() - (word.endsWith("'") ? 2 : 0));
    }

    /** In bash's {@code $'...'}, with octal escapes for every byte that is not plain. */
    static String escaped(String word) {
        var spelled = new StringBuilder("$'");
        word.chars().forEach(octet -> {
            if (octet >= ' ' && octet <= '~' && octet != '\'' && octet != '\\') {
                spelled.append((char) octet);
            } else {
                spelled.append('\\').append(octet >> 6).append((octet >> 3) & 7).append(octet & 7);
            }
        });
        return spelled.append('\'').toString();
    }
}
