package tessera.dmat.kernel;

import org.netlib.util.intW;
import tessera.dmat.local.Tile;

/**
 * BLAS and LAPACK on tiles. Any operand may be transposed or empty unless a method says otherwise; netlib itself throws
 * on the empty operands that a rank with no entries has. What LU, Cholesky and substitution need also takes tiles that all
 * hold floats.
 */
public final class Kernels {
    /** Between these bounds a plain sum of squares has lost nothing to underflow or overflow. */
    private static final double SMALLEST_SAFE_SQUARES = 0x1p-900;

    private static final double LARGEST_SAFE_SQUARES = 0x1p1000;

    private Kernels() {}

    /** C ← α A B + β C. With β = 0, C is not read. */
    public static void multiply(double alpha, Tile a, Tile b, double beta, Tile c) {
        if (a.rows() != c.rows() || a.cols() != b.rows() || b.cols() != c.cols()) {
            throw new IllegalArgumentException(a + " times " + b + " is not " + c);
        }
        if (c.isEmpty()) {
            return;
        }
        if (a.cols() == 0) {
            rescale(beta, c);
        } else if (c.cols() == 1) {
            multiplyVector(alpha, a, b, beta, c);
        } else if (c.rows() == 1) {
            multiplyVector(alpha, b.t(), a.t(), beta, c.t());
        } else if (c.isTransposed()) {
            multiply(alpha, b.t(), a.t(), beta, c.t());
        } else if (c.holdsFloats()) {
            FloatKernels.multiply((float) alpha, a, b, (float) beta, c);
        } else {
            try (var call = Backend.call()) {
                call.blas()
                        .dgemm(
                                op(a),
                                op(b),
                                c.rows(),
                                c.cols(),
                                a.cols(),
                                alpha,
                                a.array(),
                                a.offset(),
                                a.stride(),
                                b.array(),
                                b.offset(),
                                b.stride(),
                                beta,
                                c.array(),
                                c.offset(),
                                c.stride());
            }
        }
    }

    /** A B, in a new tile. */
    public static Tile product(Tile a, Tile b) {
        Tile c = Tile.zeros(a.rows(), b.cols());
        multiply(1, a, b, 0, c);
        return c;
    }

    private static void multiplyVector(double alpha, Tile a, Tile x, double beta, Tile y) {
        if (y.holdsFloats()) {
            FloatKernels.multiplyVector((float) alpha, a, x, (float) beta, y);
            return;
        }
        try (var call = Backend.call()) {
            call.blas()
                    .dgemv(
                            op(a),
                            height(a),
                            width(a),
                            alpha,
                            a.array(),
                            a.offset(),
                            a.stride(),
                            x.array(),
                            x.offset(),
                            step(x),
                            beta,
                            y.array(),
                            y.offset(),
                            step(y));
        }
    }

    /** C ← α A Aᵀ + β C, on the lower triangle of C alone. */
    public static void multiplySymmetric(double alpha, Tile a, double beta, Tile c) {
        if (a.isEmpty()) {
            for (int j = 0; j < c.cols(); j++) {
                rescale(beta, c.part(j, c.rows(), j, j + 1));
            }
            return;
        }
        if (c.holdsFloats()) {
            FloatKernels.multiplySymmetric((float) alpha, a, (float) beta, c);
            return;
        }
        try (var call = Backend.call()) {
            call.blas()
                    .dsyrk(
                            uplo(Triangle.LOWER, c),
                            op(a),
                            c.rows(),
                            a.cols(),
                            alpha,
                            a.array(),
                            a.offset(),
                            a.stride(),
                            beta,
                            c.array(),
                            c.offset(),
                            c.stride());
        }
    }

    /** B ← α T B. For B T, pass the transposes. */
    public static void multiplyTriangular(double alpha, Triangle part, Tile t, Tile b) {
        if (!b.isEmpty()) {
            try (var call = Backend.call()) {
                call.blas()
                        .dtrmm(
                                side(b),
                                uplo(part, t),
                                opBeside(t, b),
                                diag(part),
                                height(b),
                                width(b),
                                alpha,
                                t.array(),
                                t.offset(),
                                t.stride(),
                                b.array(),
                                b.offset(),
                                b.stride());
            }
        }
    }

    /** B ← T⁻¹ B. For B T⁻¹, pass the transposes. */
    public static void solveTriangular(Triangle part, Tile t, Tile b) {
        if (b.isEmpty()) {
            return;
        }
        if (b.holdsFloats()) {
            FloatKernels.solveTriangular(part, t, b);
        } else if (b.cols() == 1) {
            try (var call = Backend.call()) {
                call.blas()
                        .dtrsv(
                                uplo(part, t),
                                op(t),
                                diag(part),
                                b.rows(),
                                t.array(),
                                t.offset(),
                                t.stride(),
                                b.array(),
                                b.offset(),
                                step(b));
            }
        } else {
            try (var call = Backend.call()) {
                call.blas()
                        .dtrsm(
                                side(b),
                                uplo(part, t),
                                opBeside(t, b),
                                diag(part),
                                height(b),
                                width(b),
                                1,
                                t.array(),
                                t.offset(),
                                t.stride(),
                                b.array(),
                                b.offset(),
                                b.stride());
            }
        }
    }

    /** The inner product of two columns. */
    public static double dot(Tile x, Tile y) {
        if (x.isEmpty()) {
            return 0;
        }
        try (var call = Backend.call()) {
            return call.blas().ddot(x.rows(), x.array(), x.offset(), step(x), y.array(), y.offset(), step(y));
        }
    }

    /** The Euclidean norm of a column, free of overflow and underflow. */
    public static double norm(Tile x) {
        double squares = dot(x, x);
        if (squares > SMALLEST_SAFE_SQUARES && squares < LARGEST_SAFE_SQUARES) {
            return Math.sqrt(squares);
        }
        double largest = x.fold(0, (max, value) -> Math.max(max, Math.abs(value)));
        if (largest == 0 || !Double.isFinite(largest)) {
            return largest;
        }
        return largest * Math.sqrt(x.fold(0, (sum, value) -> sum + (value / largest) * (value / largest)));
    }

    /** The sum of the magnitudes in a column. */
    public static double absoluteSum(Tile x) {
        if (x.isEmpty()) {
            return 0;
        }
        try (var call = Backend.call()) {
            return call.blas().dasum(x.rows(), x.array(), x.offset(), step(x));
        }
    }

    /** The first row at which a column, not empty, is largest in magnitude. */
    public static int indexOfLargest(Tile x) {
        try (var call = Backend.call()) {
            return x.holdsFloats()
                    ? call.blas().isamax(x.rows(), x.floats(), x.offset(), step(x))
                    : call.blas().idamax(x.rows(), x.array(), x.offset(), step(x));
        }
    }

    /**
     * Overwrites the lower triangle of A with L, where A = L Lᵀ.
     *
     * @return the number of columns factored, which is less than the order if A is not positive definite
     */
    public static int cholesky(Tile a) {
        var info = new intW(0);
        if (a.isEmpty()) {
            return 0;
        }
        try (var call = Backend.call()) {
            if (a.holdsFloats()) {
                call.lapack().spotrf(uplo(Triangle.LOWER, a), a.rows(), a.floats(), a.offset(), a.stride(), info);
            } else {
                call.lapack().dpotrf(uplo(Triangle.LOWER, a), a.rows(), a.array(), a.offset(), a.stride(), info);
            }
        }
        return info.val == 0 ? a.rows() : info.val - 1;
    }

    /**
     * Overwrites A, which is not transposed, with L and U, where P A = L U.
     *
     * @return for each step i, the row that was swapped with row i
     */
    public static int[] lu(Tile a) {
        if (a.isTransposed()) {
            throw new IllegalArgumentException("LU needs the columns along the array");
        }
        int[] pivots = new int[Math.min(a.rows(), a.cols())];
        if (a.isEmpty()) {
            return pivots;
        }
        try (var call = Backend.call()) {
            if (a.holdsFloats()) {
                call.lapack().sgetrf(a.rows(), a.cols(), a.floats(), a.offset(), a.stride(), pivots, 0, new intW(0));
            } else {
                call.lapack().dgetrf(a.rows(), a.cols(), a.array(), a.offset(), a.stride(), pivots, 0, new intW(0));
            }
        }
        for (int i = 0; i < pivots.length; i++) {
            pivots[i]--;
        }
        return pivots;
    }

    /** C ← β C. With β = 0, C is not read. */
    public static void rescale(double beta, Tile c) {
        if (beta == 0) {
            c.fill(0);
        } else if (beta != 1) {
            c.scale(beta);
        }
    }

    /** The number of rows as stored, which is how BLAS counts them. */
    static int height(Tile a) {
        return a.isTransposed() ? a.cols() : a.rows();
    }

    static int width(Tile a) {
        return a.isTransposed() ? a.rows() : a.cols();
    }

    /** The distance between the entries of a column. */
    static int step(Tile column) {
        return column.isTransposed() ? column.stride() : 1;
    }

    static String op(Tile a) {
        return a.isTransposed() ? "T" : "N";
    }

    /** T acts from the left on a transposed B as Tᵀ acts from the right on what is stored. */
    static String opBeside(Tile t, Tile b) {
        return t.isTransposed() == b.isTransposed() ? "N" : "T";
    }

    static String side(Tile b) {
        return b.isTransposed() ? "R" : "L";
    }

    static String uplo(Triangle part, Tile t) {
        return part.isLower() == t.isTransposed() ? "U" : "L";
    }

    static String diag(Triangle part) {
        return part.isUnit() ? "U" : "N";
    }
}
