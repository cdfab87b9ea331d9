package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import tessera.launch.Cli;
import tessera.launch.Outcome;

/** Runs glm and predict, and compares what they print with expected values. */
final class Fits {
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

    /** The two are equal, with numbers to six digits. */
    static void assertMatches(JsonNode expected, JsonNode actual, String what) {
        Comparator<JsonNode> close = (a, b) -> a.equals(b)
                        || (a.isNumber()
                                && b.isNumber()
                                && Math.abs(a.asDouble() - b.asDouble()) <= 1e-6 * Math.abs(a.asDouble()))
                ? 0
                : 1;
        assertTrue(expected.equals(close, actual), () -> what + " is " + actual + ", not " + expected);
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
}
