package tessera.jobs.shell;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows a shell command from left to right, to know what kind of quotes each place in it stands in. */
final class QuoteTracker {
    enum Context {
        PLAIN,
        PARENTHESES,
        /** Between {@code case} and {@code esac}, where a closing parenthesis may end a pattern. */
        CASE,
        /** Inside a parameter expansion, where quotes work as they do outside any. */
        BRACES,
        /** Inside one that gives a default within double quotes, where single ones mean nothing. */
        QUOTED_BRACES,
        BACKTICKS,
        SINGLE,
        /** Inside {@code $'...'}. */
        ESCAPED,
        DOUBLE,
        ARITHMETIC,
        COMMENT,
        /** In the lines of a here-document. */
        DOCUMENT,
        /** The same with a quoted end mark, where the shell expands nothing. */
        LITERAL_DOCUMENT;

        boolean isDoubleQuoted() {
            return this == DOUBLE || this == QUOTED_BRACES || this == DOCUMENT;
        }

        boolean isCode() {
            return this == PLAIN || this == PARENTHESES || this == CASE;
        }
    }

    private record Document(Context context, Pattern lastLine) {}

    private static final Pattern DOCUMENT_START =
            Pattern.compile("<<(-?)[ \\t]*((?:'[^']*'|\"[^\"]*\"|[^\\s;&|<>()'\"])+)");

    private static final Pattern CASE_START = Pattern.compile("case\\s.*?\\sin\\s", Pattern.DOTALL);
    private static final Pattern CASE_END = Pattern.compile("esac(?![^\\s;&|<>)])");

    /** What comes before a word that bash takes for the name of a command. */
    private static final Pattern BEFORE_COMMAND = Pattern.compile(
            "(?:^|[;&|()\\n])\\s*+(?:(?:if|then|elif|else|while|until|do|time|!|\\{|fi|done|esac|}|function\\s+\\S+)\\s++)*+\\z");

    /** The start of an expansion that replaces or removes a pattern. */
    private static final Pattern WITH_PATTERN = Pattern.compile("\\$\\{!?(?:\\w+(?:\\[[^\\]]*])?|[@*])[#%/^,]");

    /** The here-documents whose redirection has been read, and whose end mark has not. */
    private final Deque<Document> documents = new ArrayDeque<>();

    private final Deque<Context> open = new ArrayDeque<>();

    Context context() {
        return open.isEmpty() ? Context.PLAIN : open.getFirst();
    }

    /** How many quotes, parentheses and expansions are open. */
    int depth() {
        return open.size();
    }

    /** Whether a backslash or a dollar sign acts on the next character here. */
    private boolean expands() {
        return context() != Context.SINGLE && context() != Context.ESCAPED;
    }

    /** Consumes the token at an index, and returns its length. */
    int advance(String text, int at) {
        char next = text.charAt(at);
        Context context = context();
        if (context == Context.COMMENT) {
            if (next != '\n') {
                return 1;
            }
            open.pop();
            return advance(text, at);
        }
        boolean inDocument = context == Context.DOCUMENT || context == Context.LITERAL_DOCUMENT;
        boolean inCode = context.isCode();
        if (next == '\n' && (inDocument || inCode) && !documents.isEmpty()) {
            return inDocument ? nextLine(text, at) : enter(documents.getFirst().context, 0);
        }
        if (context == Context.LITERAL_DOCUMENT) {
            return 1;
        }
        if (inCode && next == '#' && (at == 0 || " \t\n;&|(".indexOf(text.charAt(at - 1)) >= 0)) {
            return enter(Context.COMMENT, 1);
        }
        if (inCode && text.startsWith("<<", at)) {
            return redirection(text, at);
        }
        if (inCode && isKeyword(CASE_START, text, at)) {
            return enter(Context.CASE, 1);
        }
        if (context == Context.CASE && isKeyword(CASE_END, text, at)) {
            return leave();
        }
        if (next == '\\' && context != Context.SINGLE) {
            return Math.min(2, text.length() - at);
        }
        if (!expands()) {
            return next == '\'' ? leave() : 1;
        }
        if (text.startsWith("$((", at) || ((inCode || context == Context.BACKTICKS) && text.startsWith("((", at))) {
            open.push(Context.ARITHMETIC);
            return enter(Context.ARITHMETIC, next == '$' ? 3 : 2);
        }
        if (text.startsWith("$(", at)) {
            return enter(Context.PARENTHESES, 2);
        }
        if (text.startsWith("$$", at)) {
            return 2;
        }
        if (text.startsWith("${", at)) { // the shell's own ${1} is no placeholder
            boolean quoted = context.isDoubleQuoted() && !startsAt(WITH_PATTERN, text, at);
            return enter(quoted ? Context.QUOTED_BRACES : Context.BRACES, 2);
        }
        if (next == '}' && (context == Context.BRACES || context == Context.QUOTED_BRACES)) {
            return leave();
        }
        if (next == '`') {
            return context == Context.BACKTICKS ? leave() : enter(Context.BACKTICKS, 1);
        }
        if (context == Context.DOUBLE) {
            return next == '"' ? leave() : 1;
        }
        if (context.isDoubleQuoted()) {
            return next == '"' && !inDocument ? enter(Context.DOUBLE, 1) : 1;
        }
        return switch (next) {
            case '$' -> text.startsWith("$'", at) ? enter(Context.ESCAPED, 2) : 1;
            case '\'' -> enter(Context.SINGLE, 1);
            case '"' -> enter(Context.DOUBLE, 1);
            case '(' ->
                context == Context.BRACES ? 1 : enter(context == Context.ARITHMETIC ? context : Context.PARENTHESES, 1);
            case ')' -> context == Context.PARENTHESES || context == Context.ARITHMETIC ? leave() : 1;
            default -> 1;
        };
    }

    private static boolean isKeyword(Pattern keyword, String text, int at) {
        return startsAt(keyword, text, at)
                && BEFORE_COMMAND.matcher(text).region(0, at).find();
    }

    private static boolean startsAt(Pattern pattern, String text, int at) {
        return pattern.matcher(text).region(at, text.length()).lookingAt();
    }

    private int redirection(String text, int at) {
        Matcher start = DOCUMENT_START.matcher(text).region(at, text.length());
        if (!start.lookingAt()) {
            return text.startsWith("<<<", at) ? 3 : 2;
        }
        String mark = start.group(2).replaceAll("['\"\\\\]", "");
        documents.add(new Document(
                mark.equals(start.group(2)) ? Context.DOCUMENT : Context.LITERAL_DOCUMENT,
                Pattern.compile((start.group(1).isEmpty() ? "\n" : "\n\t*") + Pattern.quote(mark) + "(?=\n|\\z)")));
        return start.end() - at;
    }

    /** At a line end in a here-document: consumes the end mark too, if that comes next. */
    private int nextLine(String text, int at) {
        Matcher last = documents.getFirst().lastLine.matcher(text).region(at, text.length());
        if (!last.lookingAt()) {
            return 1;
        }
        documents.removeFirst();
        open.pop();
        return last.end() - at;
    }

    /** Whether the shell computes with what stands here, even through quotes. */
    boolean isArithmetic() {
        return open.stream()
                        .filter(context ->
                                context.isCode() || context == Context.BACKTICKS || context == Context.ARITHMETIC)
                        .findFirst()
                        .orElse(Context.PLAIN)
                == Context.ARITHMETIC;
    }

    private int enter(Context context, int length) {
        open.push(context);
        return length;
    }

    private int leave() {
        open.pop();
        return 1;
    }
}
