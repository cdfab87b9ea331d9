package tessera.launch.transport;

import java.nio.file.Path;
import java.util.StringJoiner;
import java.util.stream.DoubleStream;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.dmat.Blas;
import tessera.dmat.DdMatrix;
import tessera.glm.Glm;
import tessera.glm.Summary;
import tessera.glm.family.Family;
import tessera.grid.Grid;
import tessera.io.Tables;

/** Checks the factorizations by their scaled residuals, then fits a model to the file in its argument and prints it. */
public final class Numerics {
    private static final double EPSILON = 0x1p-53;

    private Numerics() {}

    public static void main(String[] args) {
        Spmd.run(args, (world, words) -> {
            // Tiny blocks with ranks that own nothing, then panels long enough to travel in chunks.
            factorize(Grid.of(world, world.size(), 1, 2), 5);
            factorize(Grid.of(world, 1, world.size(), 3), 17);
            factorize(Grid.of(world), 300);
            var line = new StringJoiner(" ", "fit ", "");
            for (double number : fit(world, Path.of(words[0]))) {
                line.add(Double.toString(number));
            }
            world.println(Blas.description());
            world.println(line);
        });
    }

    static double[] fit(Communicator world, Path penguins) {
        Summary summary = Glm.of("sex ~ species + body_mass_g + bill_depth_mm", Family.binomial())
                .fit(Tables.read(world, penguins))
                .summary();
        return DoubleStream.concat(
                        DoubleStream.of((double) summary.n(), summary.deviance()),
                        summary.coefficients().stream()
                                .flatMapToDouble(c -> DoubleStream.of(c.estimate(), c.stdError())))
                .toArray();
    }

    private static void factorize(Grid grid, int n) {
        DdMatrix a = DdMatrix.normal(grid, n, n, 1);
        DdMatrix b = DdMatrix.normal(grid, n, 2, 2);
        DdMatrix spd = DdMatrix.normal(grid, 2L * n, n, 3).crossprod();

        var lu = a.lu();
        require("LU", lu.permute(a), lu.lower().mult(lu.upper()), n * a.normF());
        DdMatrix x = lu.solve(b);
        require("solve", b, a.mult(x), n * a.normF() * x.normF());
        require("Cholesky", spd, spd.cholesky().lower().tcrossprod(), n * spd.normF());
        var qr = a.qr();
        require("QR", a, qr.q().mult(qr.r()), n * a.normF());

        DdMatrix tall = DdMatrix.normal(grid, 40L * n, 4, 4);
        DdMatrix y = DdMatrix.normal(grid, 40L * n, 1, 5);
        require(
                "least squares",
                tall.crossprod(y),
                tall.crossprod(tall.mult(tall.solve(y))),
                40 * n * tall.normF() * y.normF());

        var eigen = spd.eigenSymmetric();
        require(
                "eigen",
                spd.mult(eigen.eigenvectors()),
                scaled(grid, eigen.eigenvectors(), eigen.eigenvalues()),
                n * spd.normF());
        var svd = a.svd();
        require("SVD", a.mult(svd.v()), scaled(grid, svd.u(), svd.singularValues()), n * a.normF());

        try {
            DdMatrix.of(grid, n, n, (_, _) -> 1).solve(b);
        } catch (TesseraException singular) {
            grid.world().barrier();
            return;
        }
        throw new AssertionError("A singular system was solved.");
    }

    private static DdMatrix scaled(Grid grid, DdMatrix columns, double[] factors) {
        return columns.elementMult(DdMatrix.of(grid, factors.length, factors.length, (_, j) -> factors[(int) j]));
    }

    private static void require(String what, DdMatrix expected, DdMatrix actual, double scale) {
        double ratio = expected.minus(actual).normF() / (scale * EPSILON);
        if (!(ratio < 30)) {
            throw new AssertionError(what + " has a scaled residual of " + ratio);
        }
    }
}
