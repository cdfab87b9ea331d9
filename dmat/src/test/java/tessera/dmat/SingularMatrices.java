package tessera.dmat;

import static tessera.dmat.Cases.at;
import static tessera.dmat.Cases.matrix;

import java.util.Random;
import org.ejml.simple.SimpleMatrix;

/** Seeded matrices that are exactly singular: whole numbers, perhaps times powers of two for the rows and columns. */
final class SingularMatrices {
    private SingularMatrices() {}

    static SimpleMatrix draw(long seed) {
        var random = new Random(seed * 0x9E3779B97F4A7C15L);
        int n = random.nextInt(3, random.nextInt(3) == 0 ? 40 : 9);
        int largest = new int[] {1, 3, 10, 1000}[random.nextInt(4)];
        double density = new double[] {1, 0.6, 0.3, 0.1}[random.nextInt(4)];
        SimpleMatrix a = wholeNumbers(random, n, n, largest, density);
        int[] rows = random.ints(0, n).distinct().limit(3).toArray();
        switch ((int) (seed % 4)) {
            case 0 -> a = a.cols(1, n).mult(wholeNumbers(random, n - 1, n, largest, density));
            case 1 -> a.setRow(rows[0], a.getRow(rows[1]).scale(random.nextInt(1, 50)));
            case 2 -> a.setRow(rows[0], a.getRow(rows[1]).scale(2).minus(a.getRow(rows[2])));
            default -> {
                a.setRow(rows[0], new SimpleMatrix(1, n));
                a.setRow(rows[0], wholeNumbers(random, 1, n, 9, density).mult(a));
            }
        }
        int power = new int[] {0, 8, 30, 100, 300, 480}[random.nextInt(6)];
        int[] powers = random.ints(2L * n, -power, power + 1).toArray();
        SimpleMatrix core = random.nextBoolean() ? a : a.transpose();
        return matrix(n, n, (i, j) -> Math.scalb(at(core, i, j), powers[(int) i] + powers[n + (int) j]));
    }

    private static SimpleMatrix wholeNumbers(Random random, int rows, int cols, int largest, double density) {
        return matrix(
                rows,
                cols,
                (i, j) -> i == j || random.nextDouble() < density ? random.nextInt(-largest, largest + 1) : 0);
    }
}
