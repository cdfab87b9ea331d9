package tessera.bench.regression;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import tessera.comm.Spmd;
import tessera.io.Tables;
import tessera.table.Table;

/** A binary response y and 100 normal predictors, of which neighbours have correlation 0.5, to four decimals. */
final class LogisticData {
    static final int PREDICTORS = 100;

    private LogisticData() {}

    /** The file with this extension, made on first use. Every format holds the same numbers. */
    static Path file(Path folder, int rows, String extension) {
        Path file = folder.resolve("logistic-" + rows + "." + extension);
        if (!Files.exists(file)) {
            Spmd.local(2, world -> {
                double[][] columns = draw(rows / 2, new SplittableRandom(world.rank()));
                Table.Builder table = Table.builder(world);
                for (int j = 0; j <= PREDICTORS; j++) {
                    table.numbers(j == 0 ? "y" : "x" + j, columns[j]);
                }
                Tables.write(table.build(), file);
                return file;
            });
        }
        return file;
    }

    private static double[][] draw(int rows, SplittableRandom random) {
        var columns = new double[PREDICTORS + 1][rows];
        for (int row = 0; row < rows; row++) {
            double x = random.nextGaussian();
            double eta = -0.5;
            for (int j = 1; j <= PREDICTORS; j++) {
                x = 0.5 * x + Math.sqrt(0.75) * random.nextGaussian();
                columns[j][row] = Math.rint(1e4 * x) / 1e4;
                eta += 0.2 * Math.sin(j) * columns[j][row];
            }
            columns[0][row] = random.nextDouble() < 1 / (1 + Math.exp(-eta)) ? 1 : 0;
        }
        return columns;
    }
}
