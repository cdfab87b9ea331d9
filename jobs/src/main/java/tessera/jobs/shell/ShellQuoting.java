package tessera.jobs.shell;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Spells a {@linkplain ByteStrings byte string} as one word of a shell. */
public final class ShellQuoting {
    private static final Predicate<String> NEEDS_NO_QUOTES =
            Pattern.compile("[-_.+a-zA-Z0-9/]+").asMatchPredicate();

    private ShellQuoting() {}

    /** For people to read, in the form that GNU Parallel prints. */
    static String quoted(String word) {
        if (NEEDS_NO_QUOTES.test(word)) {
            return word;
        }
        String whole = "'" + word.replace("'", "'\"'\"'") + "'";
        int from = word.startsWith("'") ? 2 : 0;
        return whole.substring(from, whole.length() - (word.endsWith("'") ? 2 : 0));
    }

    /** On one line of ASCII: in bash's {@code $'...'}, with an octal escape for every byte that is not plain. */
    public static String escaped(String word) {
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
