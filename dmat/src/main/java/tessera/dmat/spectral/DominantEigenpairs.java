package tessera.dmat.spectral;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.dmat.entry.Norms;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.SpectralKernels;
import tessera.dmat.local.Tile;
import tessera.dmat.product.Summa;
import tessera.dmat.spectral.BlockArnoldi.RitzPairs;
import tessera.dmat.spectral.SmallEigenproblem.Value;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;

/**
 * The eigenvalues of largest modulus of a finite square matrix, with their vectors and estimates of their errors. A small
 * residual does not make an eigenvalue of an unsymmetric matrix right, so they are all found again from the transpose.
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record DominantEigenpairs(
        double[] real, double[] imaginary, double[] errors, View realVectors, View imaginaryVectors) {
    /** Up to this order, the QR algorithm on one rank is faster than a Krylov space, unless that converges at once. */
    private static final int SMALL = 512;

    /** The limit on the order of the problem that one rank solves, and whose vectors every rank holds. */
    private static final int LARGEST_PROJECTION = 2048;

    /** The limit on an error, as a share of the largest modulus. It admits Jordan blocks of order 3. */
    private static final double LARGEST_ERROR = 1e-3;

    /** The transpose is multiplied by this, so that it rounds differently whatever symmetries A has. */
    private static final double DETUNING = 0.7;

    /** Two solutions do not agree by chance to this many times less than their error. */
    private static final double LUCK = 1e4;

    /** Collective. */
    public static DominantEigenpairs of(Grid grid, View given, int count) {
        if (Math.min(given.rows(), BlockArnoldi.columns(count)) > LARGEST_PROJECTION) {
            long most = (LARGEST_PROJECTION - BlockArnoldi.columns(0))
                    / (BlockArnoldi.columns(1) - BlockArnoldi.columns(0));
            throw new TesseraException("eigenLargest finds at most " + most + " eigenvalues of a matrix with more than "
                    + LARGEST_PROJECTION + " rows, not " + count + ".");
        }
        var balancing = Balancing.of(given);
        View a = balancing.matrix();
        var scaling = new SafeScaling(Math.scalb(1.0, -Math.getExponent(Norms.max(a))));
        double scale = scaling.factor();
        Optional<RitzPairs> iteratedRight = byArnoldi(grid, a, scale, count, /* seed= */ 0);
        Optional<RitzPairs> iteratedLeft = iteratedRight
                .flatMap(_ -> byArnoldi(grid, a.t(), DETUNING * scale, count, /* seed= */ 1L << 32))
                .filter(left -> !isSmall(a, count) || isSharp(a, scale, iteratedRight.orElseThrow(), left));
        if (iteratedLeft.isEmpty() && a.rows() > LARGEST_PROJECTION) {
            throw new TesseraException(
                    "eigenLargest did not converge: too many eigenvalues have nearly the same modulus as"
                            + " those asked for, or they are very sensitive to rounding. Asking for more of them may help.");
        }
        RitzPairs right = iteratedLeft.flatMap(_ -> iteratedRight).orElseGet(() -> byQr(grid, a, scale, count));
        RitzPairs left = iteratedLeft.orElseGet(() -> byQr(grid, a.t(), DETUNING * scale, count));
        double[] errors = errors(a, scale, right, left);
        List<Value> values = right.values().subList(0, count);
        double share =
                Arrays.stream(errors).max().orElseThrow() / values.getFirst().modulus();
        if (share > LARGEST_ERROR) {
            throw new TesseraException(String.format(
                    Locale.ROOT,
                    "eigenLargest cannot find these eigenvalues in double precision: they are so sensitive to rounding, as"
                            + " those of a large Jordan block are, that their error may be %.1e times the largest.",
                    share));
        }
        View vectors = withPhases(balancing.restore(right.vectors()));
        return new DominantEigenpairs(
                scaling.undo(values.stream().mapToDouble(Value::real).toArray()),
                scaling.undo(values.stream().mapToDouble(Value::imaginary).toArray()),
                scaling.undo(errors),
                vectors.cols(0, count).copy(grid.layout(a.rows(), count)),
                vectors.colsFrom(count).copy(grid.layout(a.rows(), count)));
    }

    /** Whether the errors are at rounding level for every value, so that the QR algorithm could do no better. */
    private static boolean isSharp(View a, double scale, RitzPairs right, RitzPairs left) {
        double[] errors = errors(a, scale, right, left);
        double least = right.values().get(errors.length - 1).modulus();
        return Arrays.stream(errors).allMatch(error -> error <= 0x1p-45 * least);
    }

    private static boolean isSmall(View a, int count) {
        return a.rows() <= Math.max(SMALL, BlockArnoldi.columns(count));
    }

    /** Empty if the matrix is too small for it to pay, or if it does not converge. */
    private static Optional<RitzPairs> byArnoldi(Grid grid, View a, double scale, int count, long seed) {
        Axis rows = grid.byRows(a.rows(), 1).rows();
        long most = isSmall(a, count) ? a.rows() / 4 : Long.MAX_VALUE;
        return most < BlockArnoldi.firstColumns(count)
                ? Optional.empty()
                : grid.world().measure("Arnoldi", 0, () -> new BlockArnoldi(a, scale, count, rows, seed).solve(most));
    }

    private static RitzPairs byQr(Grid grid, View a, double scale, int count) {
        Axis rows = Axis.balanced(grid.everyone(), a.rows());
        var all = SmallEigenproblem.solve(grid.world(), a.gather().scale(scale), /* balance= */ true);
        return new RitzPairs(
                all.values(), View.replicated(all.vectors(count), a).copy(Layouts.wholeRows(rows, 2L * count)));
    }

    /**
     * How far each value is from the second solution, or if that is more, the bound ‖A x − λ x‖ / |yᵀx| of first-order
     * perturbation theory. That bound is infinite for a defective value, even one that was found exactly,
     * so it is capped by {@link #LUCK}.
     */
    private static double[] errors(View a, double scale, RitzPairs right, RitzPairs left) {
        int count = (int) right.vectors().cols() / 2;
        double[] residuals = residualNorms(a, scale, right);
        Tile overlaps =
                Kernels.product(left.vectors().local().t(), right.vectors().local());
        a.world().allreduce(overlaps.slice(), Op.SUM);
        List<Value> others = left.values().stream()
                .map(value -> new Value(value.real() / DETUNING, value.imaginary() / DETUNING, value.column()))
                .toList();
        return a.world().decideOnRoot(() -> {
            double[] errors = new double[count];
            Arrays.setAll(errors, j -> {
                Value value = right.values().get(j);
                double difference = Math.max(
                        Math.abs(value.modulus() - others.get(j).modulus()),
                        others.stream().mapToDouble(value::distance).min().orElseThrow());
                double residual = Math.hypot(residuals[j], residuals[count + j]);
                double overlap = Math.hypot(Kernels.norm(overlaps.col(j)), Kernels.norm(overlaps.col(count + j)));
                return Math.clamp(residual == 0 ? 0 : residual / overlap, difference, LUCK * difference);
            });
            return errors;
        });
    }

    /** The lengths of the real and then of the imaginary parts of each A x − λ x. */
    private static double[] residualNorms(View a, double scale, RitzPairs pairs) {
        Tile x = pairs.vectors().local();
        int count = x.cols() / 2;
        View r = Norms.requireNoOverflow(
                Summa.product(a, pairs.vectors(), pairs.vectors().layout()));
        r.local().scale(scale);
        for (int j = 0; j < count; j++) {
            Value value = pairs.values().get(j);
            r.local().col(j).add(-value.real(), x.col(j)).add(value.imaginary(), x.col(count + j));
            r.local().col(count + j).add(-value.real(), x.col(count + j)).add(-value.imaginary(), x.col(j));
        }
        return Norms.ofColumns(r);
    }

    /** Turns each vector, in place, so that the entry that decides its {@link Signs sign} is real and positive. */
    private static View withPhases(View parts) {
        int count = (int) parts.cols() / 2;
        View moduli = parts.cols(0, count).copy();
        moduli.local().update(parts.local().cols(count, 2 * count), Math::hypot);
        long[] leaders = Signs.leadingRows(moduli);
        for (int j = 0; j < count; j++) {
            double real = parts.get(leaders[j], j);
            double imaginary = parts.get(leaders[j], count + j);
            double modulus = StrictMath.hypot(real, imaginary);
            SpectralKernels.rotate(
                    parts.local().col(j), parts.local().col(count + j), real / modulus, imaginary / modulus);
            parts.set(leaders[j], count + j, 0);
        }
        parts.local().update(x -> x + 0.0); // turns −0.0 into 0
        return parts;
    }
}
