package tessera.bench.csv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import tessera.bench.harness.Benchmark;
import tessera.bench.harness.Program;
import tessera.bench.harness.Race;
import tessera.comm.Spmd;
import tessera.io.Tables;
import tessera.table.Table;

/**
 * Reads 1,000,000 x 100 normal numbers from CSV on two cores. Tessera's time is that of the whole process, from the
 * start of the JVM; that of {@code fread} is the call alone.
 */
public enum CsvRace implements Benchmark {
    FOUR_DECIMALS("4 decimals", value -> Math.rint(value * 1e4) / 1e4),
    ALL_DIGITS("all digits", value -> value);

    private static final int ROWS = 1_000_000;
    private static final int COLUMNS = 100;

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final DoubleUnaryOperator rounding;

    CsvRace(String title, DoubleUnaryOperator rounding) {
        this.title = title;
        this.rounding = rounding;
    }

    @Override
    public void run(Path data) throws IOException {
        var large = new Reading(file(data, ROWS), sumOfLastColumn(ROWS));
        var small = new Reading(file(data, ROWS / 10), sumOfLastColumn(ROWS / 10));
        var race = new Race(String.format(
                        Locale.ROOT, "CSV, 1,000,000 x 100, %s, %d MB", title, Files.size(large.file) / 1_000_000))
                .add("Tessera, whole process", large::byTessera)
                .add("Tessera, a tenth of the rows", small::byTessera);
        if (Program.of("Rscript", "-e", "library(data.table)").finds("R with data.table")) {
            race.add("fread, the call alone", large::byFread);
        }
        double[] seconds = race.run();
        System.out.printf(
                Locale.ROOT,
                "%nPeak memory: %.0f MB, for %d MB of numbers. Ten times the rows take %.1f times the time and %.1f times the memory.%n",
                large.peakMegabytes,
                (long) ROWS * COLUMNS * Double.BYTES / 1_000_000,
                seconds[0] / seconds[1],
                large.peakMegabytes / small.peakMegabytes);
    }

    /** The file with this many rows, which is made on first use. */
    public Path file(Path data, int rows) {
        Path file = data.resolve("normal-" + rows + "-" + title.replace(' ', '-') + ".csv");
        if (Files.notExists(file)) {
            Spmd.local(2, world -> {
                Table.Builder table = Table.builder(world);
                for (int j = 1; j <= COLUMNS; j++) {
                    table.numbers("x" + j, values(j, world.rank(), rows / 2));
                }
                Tables.write(table.build(), file);
                return true;
            });
        }
        return file;
    }

    private double[] values(int column, int rank, int count) {
        var random = new SplittableRandom(2L * column + rank);
        return DoubleStream.generate(random::nextGaussian)
                .limit(count)
                .map(rounding)
                .toArray();
    }

    private double sumOfLastColumn(int rows) {
        return DoubleStream.of(values(COLUMNS, 0, rows / 2)).sum()
                + DoubleStream.of(values(COLUMNS, 1, rows / 2)).sum();
    }

    private static final class Reading {
        private final Path file;
        private final double sum;
        private double peakMegabytes;

        Reading(Path file, double sum) {
            this.file = file;
            this.sum = sum;
        }

        double byTessera() {
            return Race.time(() -> {
                double[] printed = Program.java(ReadOnce.class, file).numbers();
                check(printed[0]);
                peakMegabytes = Math.max(peakMegabytes, printed[1]);
            });
        }

        double byFread() {
            double[] printed =
                    Program.of("Rscript", Program.peer("fread.R"), file).numbers();
            check(printed[0]);
            return printed[1];
        }

        private void check(double found) {
            if (!(Math.abs(found - sum) < 1e-7)) {
                throw new IllegalStateException(
                        "The last column of " + file + " sums to " + sum + ", not " + found + ".");
            }
        }
    }
}
