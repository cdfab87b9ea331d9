package tessera.jobs.shell;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The places besides {@code (( ))} where bash computes with a word. There it reads even a variable's value as an
 * expression, and runs any command in that expression's subscripts.
 */
final class ShellArithmetic {
    private static final String COMMAND_START = "(?:^|[;&|(\\n]|\\b(?:then|else|do)\\s)\\s*";
    private static final String IN_TEST = "\\[\\[\\s(?:(?!]]).)*";
    private static final String COMPARISON = "\\s-(?:eq|ne|lt|le|gt|ge)\\s";
    private static final String PART_OF_WORD = "[^\\s()`]*";

    private record Place(Pattern before, Pattern after) {
        Place(String before, String after) {
            this(Pattern.compile(before + "\\z", Pattern.DOTALL), Pattern.compile(after));
        }

        boolean liesBetween(String left, String right) {
            return after.matcher(right).lookingAt() && before.matcher(left).find();
        }
    }

    private static final List<Place> EXPRESSIONS = List.of(
            new Place(IN_TEST, PART_OF_WORD + "\\s*" + COMPARISON),
            new Place(IN_TEST + COMPARISON + "\\s*" + PART_OF_WORD, ""),
            new Place("\\$\\[[^\\](`]*", ""),
            new Place("\\$\\{(?:\\w+(?:\\[[^\\]]*])?|[@*]):(?![-=?+])[^}(`]*", ""),
            new Place(COMMAND_START + "let\\s[^;&|\\n(`]*", ""));

    private static final List<Place> SUBSCRIPTS = List.of(
            new Place("\\$\\{[#!]?\\w+\\[[^\\](`]*", ""),
            new Place(COMMAND_START + "\\w+\\[[^\\](`]*", "[^\\]]*]\\+?="));

    /** The subscripts of an associative array are text, not expressions. */
    private static final Pattern ASSOCIATIVE_ARRAY = Pattern.compile("\\b(?:declare|local|typeset)\\s+-\\w*A");

    private ShellArithmetic() {}

    /** Whether bash computes with what stands between these two parts of a command. */
    static boolean liesBetween(String left, String right) {
        return EXPRESSIONS.stream().anyMatch(place -> place.liesBetween(left, right))
                || (!ASSOCIATIVE_ARRAY.matcher(left).find()
                        && SUBSCRIPTS.stream().anyMatch(place -> place.liesBetween(left, right)));
    }
}
