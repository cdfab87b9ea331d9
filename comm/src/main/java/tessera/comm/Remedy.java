package tessera.comm;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A way out of a {@link TesseraException}: an option to set. The library words it for Java programmers, and a front such
 * as the command line words it for its own users.
 *
 * @param condition when it applies, such as "If it is data", or empty
 * @param values the alternatives to choose from; none for a switch, or if the value is the user's to choose
 */
public record Remedy(String condition, Option option, List<String> values) implements Serializable {
    /** Something that a user can set. Only enums implement it, so that a constant can travel between ranks by name. */
    public interface Option extends Serializable {
        String name();

        /** How a program sets it, such as {@code withHeaderLine(0)}. The value is empty if the remedy has none. */
        String inJava(String value);

        /** The text as a string literal of Java. */
        static String literal(String text) {
            return text.chars().mapToObj(Option::escape).collect(Collectors.joining("", "\"", "\""));
        }

        private static String escape(int c) {
            return switch (c) {
                case '"', '\\' -> "\\" + (char) c;
                case '\t' -> "\\t";
                default -> Character.isISOControl(c) ? "\\%03o".formatted(c) : String.valueOf((char) c);
            };
        }
    }

    public Remedy {
        if (!(option instanceof Enum<?>)) {
            throw new IllegalArgumentException("An option must be a constant of an enum: " + option);
        }
        values = List.copyOf(values);
    }

    /** A remedy with no condition. Each value stands for its {@code toString()}. */
    public static Remedy of(Option option, Object... values) {
        return new Remedy("", option, Stream.of(values).map(String::valueOf).toList());
    }

    /** The same remedy under a condition, which opens its sentence: "If it is data". */
    public Remedy when(String condition) {
        return new Remedy(condition, option, values);
    }

    /** A sentence such as "If it is data, use withHeaderLine(0)." */
    public String inJava() {
        List<String> given = values.isEmpty() ? List.of("") : values;
        return sentence("use", given.stream().map(option::inJava).toList());
    }

    /** The condition, a verb in lower case, and the alternatives as a front spells them, joined by "or". */
    public String sentence(String verb, List<String> alternatives) {
        String opening = condition.isEmpty()
                ? Character.toUpperCase(verb.charAt(0)) + verb.substring(1)
                : condition + ", " + verb;
        return opening + " " + String.join(" or ", alternatives) + ".";
    }

    /** The problem, followed by a sentence for each remedy. */
    public static String explain(String problem, List<Remedy> remedies, Function<Remedy, String> wording) {
        return Stream.concat(Stream.of(problem), remedies.stream().map(wording)).collect(Collectors.joining(" "));
    }
}
