package tessera.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.regex.Pattern;

/** The fit that the README opens with, as the measure of any way to start Tessera. */
public final class ReadmeExample {
    private static final Pattern RESULT = Pattern.compile("\"(?:estimate|std_error|deviance)\" *: *([-+.0-9eE]+)");

    private ReadmeExample() {}

    /** The command's words, with JSON output. */
    public static Object[] words() {
        return new Object[] {
            "glm",
            Cli.ROOT.resolve("examples/data/penguins.csv"),
            "--formula",
            "sex ~ species + bill_depth_mm + body_mass_g",
            "--family",
            "binomial",
            "--format",
            "json"
        };
    }

    /** Asserts that the output holds, once, the numbers that embedded ranks give. */
    public static void assertFitted(String output) {
        double[] expected = results(Cli.run(words()).succeeded());
        double[] actual = results(output);
        assertEquals(11, actual.length, output);
        for (int i = 0; i < expected.length; i++) {
            assertEquals(expected[i], actual[i], 1e-10 * Math.abs(expected[i]), output);
        }
    }

    private static double[] results(String json) {
        return RESULT.matcher(json)
                .results()
                .mapToDouble(match -> Double.parseDouble(match.group(1)))
                .toArray();
    }
}
