package tessera.glm.formula;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a formula into tokens. */
final class Lexer {
    enum Kind {
        WORD,
        BACKQUOTED,
        QUOTED,
        NUMBER,
        SYMBOL,
        END
    }

    record Token(Kind kind, String text, int at) {
        boolean is(String symbol) {
            return kind == Kind.SYMBOL && text.equals(symbol);
        }
    }

    private static final Pattern TOKEN = Pattern.compile("(?<space>[\\s\\p{Z}]++)"
            + "|(?<number>(?:[0-9]++\\.?[0-9]*+|\\.[0-9]++)(?:[eE][-+]?[0-9]++)?)L?"
            + "|(?<word>(?:splines::)?[\\p{L}._][\\p{L}\\p{M}\\p{Nd}._]*+)"
            + "|(?<symbol>%in%|%/%|%%|\\*\\*|[<>=!]=|[-+*/^:~(),<>=!&|])");

    private final String text;
    private final String subject;
    private int at;

    private Lexer(String text, String subject) {
        this.text = text;
        this.subject = subject;
    }

    /** @param subject what messages call the text */
    static List<Token> tokens(String text, String subject) {
        return new Lexer(text, subject).readAll();
    }

    private List<Token> readAll() {
        var tokens = new ArrayList<Token>();
        Matcher matcher = TOKEN.matcher(text);
        while (at < text.length()) {
            if ("`'\"".indexOf(text.charAt(at)) >= 0) {
                tokens.add(readQuoted());
                continue;
            }
            if (!matcher.region(at, text.length()).lookingAt()) {
                throw new FormulaException(
                        subject + " cannot contain '" + Character.toString(text.codePointAt(at))
                                + "' here. Put an unusual column name in backquotes, as in `price ($)`.",
                        text,
                        at);
            }
            if (matcher.group("number") != null) {
                tokens.add(new Token(Kind.NUMBER, matcher.group("number"), at));
            } else if (matcher.group("word") != null) {
                tokens.add(new Token(Kind.WORD, matcher.group(), at));
            } else if (matcher.group("symbol") != null) {
                tokens.add(new Token(Kind.SYMBOL, matcher.group().replace("**", "^"), at));
            }
            at = matcher.end();
        }
        tokens.add(new Token(Kind.END, "", at));
        return tokens;
    }

    private Token readQuoted() {
        int start = at;
        char mark = text.charAt(at++);
        var content = new StringBuilder();
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (next == mark) {
                return new Token(mark == '`' ? Kind.BACKQUOTED : Kind.QUOTED, content.toString(), start);
            }
            content.append(next == '\\' && at < text.length() ? text.charAt(at++) : next);
        }
        throw new FormulaException(subject + " never closes this " + mark + ".", text, start);
    }
}
