package tessera.launch;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The fit that the README opens with, as the measure of any way to start Tessera. */
public final class ReadmeExample {
    private static final Pattern RESULT = Pattern.compile("\"(?:estimate|std_error|deviance)\" *: *([-+.0-9eE]+)");
    private static final Pattern NUMERIC_LIBRARY =
            Pattern.compile("calling init: (.*/lib(openblas|blas|lapack|gfortran).*)");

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

    /**
     * Asserts that an installation fits the example in silence, in an empty home folder that stays so, and that by the
     * dynamic linker's own record all of its BLAS, LAPACK and Fortran runtime come from the installation.
     */
    static void assertFitsByItself(Command tessera, Path installation, Path scratch) throws IOException {
        Path home = Files.createTempDirectory(scratch, "home");
        Path logs = Files.createTempDirectory(scratch, "linker");
        // With this mode the JVM refuses to start without its cache.
        Outcome outcome = tessera.with(words())
                .in(home)
                .env("HOME", home)
                .env("TESSERA_JAVA_OPTS", "-XX:AOTMode=on -Duser.home=" + home)
                .env("LD_DEBUG", "libs")
                .env("LD_DEBUG_OUTPUT", logs.resolve("log"))
                .run();
        assertFitted(outcome.succeeded());
        assertEquals("", outcome.err());
        assertArrayEquals(new String[0], home.toFile().list());

        String log = Command.of("sh", "-c", "cat log.*").in(logs).run().succeeded();
        List<String> loaded = NUMERIC_LIBRARY
                .matcher(log)
                .results()
                .map(found -> found.group(1))
                .toList();
        String own = installation.toRealPath() + "/";
        assertTrue(loaded.size() >= 2 && loaded.stream().allMatch(file -> file.startsWith(own)), loaded::toString);
    }

    private static double[] results(String json) {
        return RESULT.matcher(json)
                .results()
                .mapToDouble(match -> Double.parseDouble(match.group(1)))
                .toArray();
    }
}
