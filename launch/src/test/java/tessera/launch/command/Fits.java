package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import tessera.launch.Cli;
import tessera.launch.Outcome;

/** Runs glm and predict, and compares what they print with expected values. */
final class Fits {
    private static final double RELATIVE = 1e-6;
    private static final double ABSOLUTE = 1e-10;

    private Fits() {}

    /** Runs a command, with any lists among its words spread out. */
    static Outcome run(Object... words) {
        return Cli.run(spread(words).toArray());
    }

    static List<Object> spread(Object... words) {
        return Stream.of(words)
                .<Object>flatMap(word -> word instanceof List<?> many ? many.stream() : Stream.of(word))
                .toList();
    }

    static JsonNode json(String text) {
        try {
            return new ObjectMapper().readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Everything in {@code expected} is in {@code actual}, with numbers to six digits. */
    static void assertMatches(JsonNode expected, JsonNode actual, String path) {
        if (expected.isObject()) {
            expected.forEachEntry((key, value) -> assertMatches(value, actual.path(key), path + "/" + key));
        } else if (expected.isArray()) {
            assertEquals(expected.size(), actual.size(), path);
            for (int i = 0; i < expected.size(); i++) {
                assertMatches(expected.get(i), actual.get(i), path + "/" + i);
            }
        } else if (expected.isNumber()) {
            assertTrue(actual.isNumber(), () -> path + " is " + actual + ", not " + expected);
            // An estimate or an error may be tiny and still have all its digits.
            double floor = path.endsWith("estimate") || path.endsWith("std_error") ? 0 : ABSOLUTE;
            double tolerance = Math.max(floor, RELATIVE * Math.abs(expected.asDouble()));
            assertEquals(expected.asDouble(), actual.asDouble(), tolerance, path);
        } else {
            assertEquals(expected, actual, path);
        }
    }

    /** A column of CSV that has no commas in quotes, with NaN where it is empty. */
    static double[] column(String csv, String name) {
        int index = List.of(csv.lines().findFirst().orElseThrow().split(",")).indexOf(name);
        return csv.lines()
                .skip(1)
                .map(line -> line.split(",", -1)[index].replace("\"", ""))
                .mapToDouble(cell -> cell.isEmpty() ? Double.NaN : Double.parseDouble(cell))
                .toArray();
    }

    /** The values start as expected, with NaN for null. */
    static void assertStartsWith(JsonNode expected, double[] actual, String what) {
        for (int i = 0; i < expected.size(); i++) {
            double value = expected.get(i).asDouble(Double.NaN);
            assertEquals(value, actual[i], Double.isNaN(value) ? 0 : ABSOLUTE + RELATIVE * Math.abs(value), what + i);
        }
    }
}
