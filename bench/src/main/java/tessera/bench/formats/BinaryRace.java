package tessera.bench.formats;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tessera.bench.csv.CsvRace;
import tessera.bench.csv.ReadOnce;
import tessera.bench.harness.Benchmark;
import tessera.bench.harness.Program;
import tessera.bench.harness.Race;

/**
 * Reads the CSV benchmark's 1,000,000 x 100 numbers from binary files on two cores. Tessera's time is that of the whole
 * process; that of {@code fread} is the call alone, on the CSV.
 */
public record BinaryRace(String extension, List<String> compressions) implements Benchmark {
    private static final int ROWS = 1_000_000;

    @Override
    public void run(Path data) throws IOException {
        Path csv = CsvRace.FOUR_DECIMALS.file(data, ROWS);
        var race = new Race("1,000,000 x 100, 4 decimals");
        if (Program.of("Rscript", "-e", "library(data.table)").finds("R with data.table")) {
            race.add(
                    "fread on the CSV, the call alone",
                    () -> Program.of("Rscript", Program.peer("fread.R"), csv).numbers()[1]);
        }
        var readings = new ArrayList<Reading>();
        for (String compression : compressions) {
            readings.add(new Reading(csv, compression));
        }
        readings.add(new Reading(CsvRace.FOUR_DECIMALS.file(data, ROWS / 10), compressions.getFirst()));
        readings.forEach(reading -> race.add(reading.title, reading::time));

        double[] seconds = race.run();
        System.out.printf(
                Locale.ROOT,
                "%nPeak memory: %.0f MB. Ten times the rows take %.1f times the time and %.1f times the memory.%n",
                readings.getFirst().peakMegabytes,
                seconds[seconds.length - readings.size()] / seconds[seconds.length - 1],
                readings.getFirst().peakMegabytes / readings.getLast().peakMegabytes);
    }

    private final class Reading {
        private final Path file;
        private final String title;
        private final double sum;
        private double peakMegabytes;

        Reading(Path csv, String compression) throws IOException {
            file = Path.of(csv.toString().replaceFirst("\\.csv$", "-" + compression + "." + extension));
            if (Files.notExists(file)) {
                Program.tessera("convert", csv, file, "--compression", compression)
                        .output();
            }
            title = "Tessera, " + file.getFileName() + ", " + Files.size(file) / 1_000_000 + " MB";
            sum = Program.java(ReadOnce.class, csv).numbers()[0];
        }

        double time() {
            return Race.time(() -> {
                double[] printed = Program.java(ReadOnce.class, file).numbers();
                if (!(Math.abs(printed[0] - sum) < 1e-7)) {
                    throw new IllegalStateException(file + " does not hold the numbers of the CSV.");
                }
                peakMegabytes = Math.max(peakMegabytes, printed[1]);
            });
        }
    }
}
