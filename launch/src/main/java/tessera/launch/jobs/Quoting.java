package tessera.launch.jobs;

import java.util.ArrayDeque;
import java.util.Deque;

/** Follows a shell command from left to right, to know what kind of quotes each place in it stands in. */
final class Quoting {
    enum Context {
        PLAIN,
        PARENTHESES,
        BACKTICKS,
        SINGLE,
        /** Inside {@code $'...'}. */
        ESCAPED,
        DOUBLE,
        ARITHMETIC
    }

    private final Deque<Context> open = new ArrayDeque<>();

    Context context() {
        return open.isEmpty() ? Context.PLAIN : open.getFirst();
    }

    /** Whether a backslash or a dollar sign acts on the next character here. */
    boolean expands() {
        return context() != Context.SINGLE && context() != Context.ESCAPED;
    }

    /** Takes in the token at an index, and returns its length. */
    int advance(String text, int at) {
        char next = text.charAt(at);
        Context context = context();
        if (next == '\\' && context != Context.SINGLE) {
            return Math.min(2, text.length() - at);
        }
        if (!expands()) {
            return next == '\'' ? leave() : 1;
        }
        if (text.startsWith("$((", at) || (context != Context.DOUBLE && text.startsWith("((", at))) {
            open.push(Context.ARITHMETIC);
            return enter(Context.ARITHMETIC, next == '$' ? 3 : 2);
        }
        if (text.startsWith("$(", at)) {
            return enter(Context.PARENTHESES, 2);
        }
        if (text.startsWith("${", at) || text.startsWith("$$", at)) {
            return 2; // the shell's own ${1} is no placeholder
        }
        if (next == '`') {
            return context == Context.BACKTICKS ? leave() : enter(Context.BACKTICKS, 1);
        }
        if (context == Context.DOUBLE) {
            return next == '"' ? leave() : 1;
        }
        return switch (next) {
            case '$' -> text.startsWith("$'", at) ? enter(Context.ESCAPED, 2) : 1;
            case '\'' -> enter(Context.SINGLE, 1);
            case '"' -> enter(Context.DOUBLE, 1);
            case '(' -> enter(context == Context.ARITHMETIC ? context : Context.PARENTHESES, 1);
            case ')' -> context == Context.PARENTHESES || context == Context.ARITHMETIC ? leave() : 1;
            default -> 1;
        };
    }

    /** Whether the shell computes with what stands here, even through quotes. */
    boolean isArithmetic() {
        return open.stream()
                        .filter(context -> context != Context.DOUBLE && context != Context.SINGLE)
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
