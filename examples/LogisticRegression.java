import static tessera.dmat.DdMatrix.diag;

import tessera.comm.Spmd;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;

/** Logistic regression by Newton's method: {@code ./tessera run examples/LogisticRegression.java [ROWS]}. */
class LogisticRegression {
    void main(String[] args) {
        Spmd.run(args, (world, arguments) -> {
            long n = arguments.length > 0 ? Long.parseLong(arguments[0]) : 1000;
            var grid = Grid.of(world);
            var x = DdMatrix.of(grid, n, 1, (i, j) -> 1).cbind(DdMatrix.normal(grid, n, 1, 1));
            var truth = DdMatrix.of(grid, 2, 1, (i, j) -> i == 0 ? 1 : 3);
            var y = DdMatrix.uniform(grid, n, 1, 2).map(x.mult(truth), (u, eta) -> u < logistic(eta) ? 1 : 0);

            var beta = DdMatrix.zeros(grid, 2, 1);
            DdMatrix step;
            do {
                var p = x.mult(beta).map(this::logistic);
                var w = diag(p.map(pi -> pi * (1 - pi)));
                step = x.crossprod(w).solve(x.crossprod(y.minus(p))); // (XᵀWX)⁻¹ Xᵀ(y − p)
                beta = beta.plus(step);
            } while (step.normF() > 1e-10);
            world.println("intercept %.6f, slope %.6f".formatted(beta.get(0, 0), beta.get(1, 0)));
        });
    }

    double logistic(double eta) {
        return 1 / (1 + Math.exp(-eta));
    }
}
