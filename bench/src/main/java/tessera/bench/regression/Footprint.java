package tessera.bench.regression;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import tessera.bench.harness.Benchmark;
import tessera.bench.harness.Program;
import tessera.bench.harness.Race;

/** What {@code tessera glm} takes as a whole process on two ranks: start-up, and time and memory as the rows grow. */
public final class Footprint implements Benchmark {
    private static final int ROWS = 1_000_000;

    @Override
    public void run(Path data) {
        if (!Program.of("time", "--version").finds("GNU time")) {
            return;
        }
        var example = new Run(
                data,
                Program.ROOT.resolve("examples/data/penguins.csv"),
                "sex ~ species + bill_depth_mm + body_mass_g");
        var small = new Run(data, LogisticData.file(data, ROWS / 10, "csv"), "y ~ .");
        var large = new Run(data, LogisticData.file(data, ROWS, "csv"), "y ~ .");
        new Race("tessera glm, whole process")
                .add("100,000 x 100", small::seconds)
                .add("1,000,000 x 100", large::seconds)
                .add("the README's example", example::seconds)
                .run();
        System.out.printf(
                Locale.ROOT,
                "%nPeak resident memory: %.0f, %.0f and %.0f MB. The large design matrix would take %d MB.%n",
                small.peakMegabytes,
                large.peakMegabytes,
                example.peakMegabytes,
                ROWS * (LogisticData.PREDICTORS + 1L) * Double.BYTES / 1_000_000);
    }

    private static final class Run {
        private final Path report;
        private final Program program;
        private double peakMegabytes;

        Run(Path data, Path file, String formula) {
            report = data.resolve("peak-kilobytes");
            var glm = Program.tessera("glm", file, "--formula", formula, "--family", "binomial", "-n", 2);
            program = Program.of("time", "--format", "%M", "--output", report)
                    .with(glm.command().toArray());
        }

        /** A fit that does not converge ends with a status that makes this throw. */
        double seconds() {
            double seconds = Race.time(program::output);
            try {
                peakMegabytes = Math.max(
                        peakMegabytes, Long.parseLong(Files.readString(report).strip()) * 1024 / 1e6);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return seconds;
        }
    }
}
