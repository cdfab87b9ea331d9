package tessera.io.matrix;

import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.object.datatype.FloatingPoint;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Scalar;
import tessera.table.text.Excerpt;

/**
 * The attributes of a data set as exact numbers, whether they are stored as numbers or, against the CF conventions, as text.
 *
 * @param unsigned whether integers are read as unsigned
 */
record CfAttributes(Dataset dataset, boolean unsigned) {
    /** Beyond every double and every integer. It stands for infinity, which no BigDecimal holds. */
    static final BigDecimal HUGE = BigDecimal.TEN.pow(400);

    /** A number may end in the letter that gives its type in NetCDF's text form, as in -999.f. */
    private static final Pattern NUMBER = Pattern.compile(
            "(?i)([-+]?(?:\\d{1,99}\\.?\\d{0,99}|\\.\\d{1,99})(?:[ed][-+]?\\d{1,3})?)u?(?:ll|[bsfdl])?");

    private static final Pattern SEPARATOR = Pattern.compile("[\\s,;\\[\\](){}]+|\\bto\\b");

    /** An attribute as text, or nothing if there is none. The elements of an array are separated by spaces. */
    static String text(Dataset dataset, String name) {
        Attribute attribute = dataset.getAttribute(name);
        if (attribute == null || attribute.isEmpty()) {
            return "";
        }
        Object data = attribute.getData();
        return data instanceof String[] parts ? String.join(" ", parts) : String.valueOf(data);
    }

    /** An attribute's numbers, without any NaN. Text with no digits, such as "none", gives none. */
    List<BigDecimal> numbers(String name) throws Fault {
        Attribute attribute = dataset.getAttribute(name);
        if (attribute == null || attribute.isEmpty()) {
            return List.of();
        }
        Optional<Hdf5Type> type = Hdf5Type.of(attribute.getDataType(), unsigned);
        if (type.isEmpty()) {
            return parse(name, text(dataset, name));
        }
        Scalar scalar = type.get().scalar();
        ByteBuffer bytes = attribute.getBuffer().slice().order(type.get().order());
        var numbers = new ArrayList<BigDecimal>();
        for (int k = 0; k < attribute.getSize(); k++) {
            exact(scalar, bytes, k * scalar.bytes()).ifPresent(numbers::add);
        }
        return numbers;
    }

    Optional<BigDecimal> number(String name) throws Fault {
        return numbers(name).stream().findFirst();
    }

    /** Whether an attribute has a floating-point type, or as text has a decimal point. */
    boolean isFloatingPoint(String name) {
        Attribute attribute = dataset.getAttribute(name);
        return attribute != null
                && (attribute.getDataType() instanceof FloatingPoint
                        || text(dataset, name).matches("(?s).*(\\d\\.|\\.\\d).*"));
    }

    /** The entry at a position in bytes, unless it is NaN. */
    static Optional<BigDecimal> exact(Scalar type, ByteBuffer bytes, int position) {
        double value = type.get(bytes, position);
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? Optional.empty() : Optional.of(value > 0 ? HUGE : HUGE.negate());
        }
        return Optional.of(
                switch (type) {
                    case INT64 -> BigDecimal.valueOf(bytes.getLong(position));
                    case UINT64 -> new BigDecimal(Long.toUnsignedString(bytes.getLong(position)));
                    default -> new BigDecimal(value);
                });
    }

    private List<BigDecimal> parse(String name, String text) throws Fault {
        boolean isRange = name.equals("valid_range");
        // Only in a range must there be two numbers. Elsewhere 999,9 could be one with a decimal comma.
        boolean clear = isRange || !text.matches("(?s).*\\d,\\d.*");
        List<String> words = Stream.of(SEPARATOR.split(isRange ? text.replaceAll("(?<=\\d)-(?=\\d)", " ") : text, -1))
                .filter(word -> !word.isEmpty() && !word.equalsIgnoreCase("nan"))
                .toList();
        List<BigDecimal> numbers =
                words.stream().flatMap(word -> parse(word).stream()).toList();
        if (numbers.isEmpty() && !text.matches("(?s).*\\d.*")) {
            return numbers;
        }
        int expected = isRange ? 2 : name.equals("missing_value") ? words.size() : 1;
        if (!clear || numbers.size() != words.size() || numbers.size() != expected) {
            throw new Fault("the attribute " + name + " of " + dataset.getPath() + " is the text '" + Excerpt.of(text)
                    + "', which does not plainly give " + (isRange ? "two numbers" : "a number")
                    + ". Store it as numbers, for example with ncatted");
        }
        return numbers;
    }

    private static Optional<BigDecimal> parse(String word) {
        if (word.matches("(?i)[-+]?inf(inity)?")) {
            return Optional.of(word.startsWith("-") ? HUGE.negate() : HUGE);
        }
        var number = NUMBER.matcher(word);
        return number.matches()
                ? Optional.of(new BigDecimal(number.group(1).replaceAll("[dD]", "e")))
                : Optional.empty();
    }
}
