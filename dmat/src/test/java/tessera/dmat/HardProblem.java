package tessera.dmat;

import static tessera.dmat.Cases.at;
import static tessera.dmat.Cases.matrix;

import java.util.Random;
import org.ejml.simple.SimpleMatrix;

/** Seeded families of systems on which a backward stable method loses some entries of the solution. */
enum HardProblem {
    /** A well conditioned matrix, and a solution whose entries span 12 to 24 orders of magnitude. */
    GRADED_SOLUTION {
        @Override
        SimpleMatrix draw(Random random) {
            int n = random.nextInt(2, 20);
            return withGradedSolution(normal(random, n, n), random);
        }
    },
    VANDERMONDE {
        @Override
        SimpleMatrix draw(Random random) {
            int n = random.nextInt(3, 8);
            double[] nodes = random.doubles(n).toArray();
            double step = Math.pow(10, random.nextInt(1, 5));
            SimpleMatrix a = matrix(n, n, (i, j) -> Math.pow(step * (1 + i + nodes[(int) i] / 2), (double) j));
            return a.concatColumns(a.mult(normal(random, n, 1)));
        }
    },
    SCALED_ROWS_AND_COLUMNS {
        @Override
        SimpleMatrix draw(Random random) {
            int n = random.nextInt(2, 16);
            SimpleMatrix core = withGradedSolution(normal(random, n, n), random);
            double[] rows = powers(random, n, 30);
            double[] cols = powers(random, n + 1, 30);
            return matrix(n, n + 1, (i, j) -> rows[(int) i] * at(core, i, j) * cols[(int) j]);
        }
    },
    /** A condition number of 10⁸ to 10¹³. */
    ILL_CONDITIONED {
        @Override
        SimpleMatrix draw(Random random) {
            int n = random.nextInt(3, 16);
            SimpleMatrix a = normal(random, n, n - 1).mult(normal(random, n - 1, n));
            return a.plus(normal(random, n, n).scale(Math.pow(10, -random.nextInt(7, 10))))
                    .concatColumns(normal(random, n, 1));
        }
    },
    /** Whole numbers, and a solution of thirds of which some are 0. */
    ZEROS_IN_THE_SOLUTION {
        @Override
        SimpleMatrix draw(Random random) {
            int n = random.nextInt(3, 16);
            SimpleMatrix a = matrix(n, n, (i, j) -> random.nextInt(-9, 10) + (i == j ? 0.5 : 0));
            SimpleMatrix x = matrix(n, 1, (i, _) -> i == 1 ? 0 : i == 0 ? 1 : random.nextInt(-2, 3));
            return a.scale(3).concatColumns(a.mult(x));
        }
    },
    /**
     * A block triangular matrix with its rows shuffled. The small entries, of down to 10⁻²⁸, follow from their own equations,
     * but pivoting mixes the large ones into them.
     */
    SEPARATE_SMALL_ENTRIES {
        @Override
        SimpleMatrix draw(Random random) {
            int n = random.nextInt(4, 14);
            int[] order = random.ints(0, n).distinct().limit(n).toArray();
            double small = Math.pow(10, -random.nextInt(15, 29));
            SimpleMatrix a = matrix(n, n, (i, j) -> order[(int) i] < n / 2 && j >= n / 2 ? 0 : random.nextGaussian());
            return a.concatColumns(a.mult(matrix(n, 1, (i, _) -> random.nextGaussian() * (i < n / 2 ? small : 1))));
        }
    },
    POSITIVE_DEFINITE {
        @Override
        SimpleMatrix draw(Random random) {
            int n = random.nextInt(2, 16);
            SimpleMatrix root = normal(random, n, n + 2);
            return withGradedSolution(root.mult(root.transpose()), random);
        }
    },
    TALL_GRADED_SOLUTION {
        @Override
        SimpleMatrix draw(Random random) {
            int n = random.nextInt(2, 7);
            return withGradedSolution(normal(random, height(random, n), n), random);
        }
    },
    /** Fewer rows than there are columns have weights of 10⁸ to 10¹¹. */
    WEIGHTED_ROWS {
        @Override
        SimpleMatrix draw(Random random) {
            return weighted(random, 8, 11);
        }
    },
    /** The same with weights at which QR takes the columns for dependent. */
    VERY_HEAVY_ROWS {
        @Override
        SimpleMatrix draw(Random random) {
            return weighted(random, 15, 40);
        }
    },
    /** The solution of least norm has entries of 10⁻¹², where the columns are nearly orthogonal to the multipliers. */
    WIDE {
        @Override
        SimpleMatrix draw(Random random) {
            int m = random.nextInt(2, 7);
            SimpleMatrix a = normal(random, m, height(random, m));
            for (int j = 0; j < a.getNumCols() - m; j += 2) {
                a.set(
                        0,
                        j,
                        1e-12 * random.nextGaussian()
                                - a.getColumn(j).rows(1, m).elementSum());
            }
            return a.concatColumns(a.mult(a.transpose().mult(SimpleMatrix.ones(m, 1))));
        }
    };

    /** A, and b as a last column. */
    abstract SimpleMatrix draw(Random random);

    private static SimpleMatrix normal(Random random, int rows, int cols) {
        return matrix(rows, cols, (_, _) -> random.nextGaussian());
    }

    private static double[] powers(Random random, int count, int digits) {
        return random.doubles(count, -digits, digits)
                .map(power -> Math.pow(10, power))
                .toArray();
    }

    /** Heights for QR on the grid, for TSQR and for the normal equations. */
    private static int height(Random random, int cols) {
        return new int[] {cols + 2, 10 * cols, 70 * cols}[random.nextInt(3)];
    }

    private static SimpleMatrix withGradedSolution(SimpleMatrix a, Random random) {
        double[] sizes = powers(random, a.getNumCols(), 6);
        double least = Math.pow(10, -random.nextInt(6, 19));
        SimpleMatrix x = matrix(sizes.length, 1, (i, _) -> i == 0 ? least : i == 1 ? 1e6 : sizes[(int) i]);
        return a.concatColumns(a.mult(x));
    }

    private static SimpleMatrix weighted(Random random, int leastPower, int mostPower) {
        int n = random.nextInt(2, 7);
        SimpleMatrix both = normal(random, height(random, n), n + 1);
        for (int row : random.ints(0, both.getNumRows())
                .distinct()
                .limit(random.nextInt(1, n))
                .toArray()) {
            both.setRow(row, both.getRow(row).scale(Math.pow(10, random.nextDouble(leastPower, mostPower))));
        }
        return both;
    }
}
