package tessera.bench.sweep;

import java.util.Arrays;
import java.util.List;
import org.ejml.simple.SimpleMatrix;
import tessera.bench.sweep.Trial.Call;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;

/** Making matrices, changing their layout, and converting them. NumPy has no layouts, so there it makes a plain copy. */
record ConstructionCalls(DdMatrix a, DdMatrix u) {
    List<Call> all() {
        Grid grid = a.grid();
        long m = a.getNumRows();
        long n = a.getNumCols();
        int side = (int) Math.sqrt((double) m * n);
        DdMatrix vector = a.asVector();
        double[] flat = vector.toArray();
        double[] values = Arrays.copyOf(flat, side);
        DdMatrix diagonal = DdMatrix.of(grid, values);
        SimpleMatrix ejml = a.toEjml();
        double[][] arrays = a.toArray2();
        int rank = grid.world().rank();
        int ranks = grid.world().size();
        double[][] myArrays = Arrays.copyOfRange(arrays, (int) (m * rank / ranks), (int) (m * (rank + 1) / ranks));
        return List.of(
                new Call("zeros(grid, m, n)", "full((m, n), 0.0)", () -> DdMatrix.zeros(grid, m, n)),
                new Call("filled(grid, m, n, 3)", "full((m, n), 3.0)", () -> DdMatrix.filled(grid, m, n, 3)),
                new Call("identity(grid, side)", "diagonal_matrix(1)", () -> DdMatrix.identity(grid, side)),
                new Call("diag(grid, values)", "diagonal_matrix(values)", () -> DdMatrix.diag(grid, values)),
                new Call("hilbert(grid, side)", "scipy.linalg.hilbert(side)", () -> DdMatrix.hilbert(grid, side)),
                new Call(
                        "companion(grid, values)",
                        "scipy.linalg.companion(append(1, values))",
                        () -> DdMatrix.companion(grid, values)),
                new Call(
                        "of(grid, m, n, (i, j) -> i - j)",
                        "subtract.outer(arange(m, dtype=float), arange(n, dtype=float))",
                        () -> DdMatrix.of(grid, m, n, (i, j) -> i - j)),
                new Call("of(grid, ejml)", "a.copy()", () -> DdMatrix.of(grid, ejml)),
                new Call("of(grid, arrays)", "array(arrays)", () -> DdMatrix.of(grid, arrays)),
                new Call("of(grid, flat)", "flat.copy()", () -> DdMatrix.of(grid, flat)),
                new Call(
                        "fromLocalRows(grid, myArrays)", "array(arrays)", () -> DdMatrix.fromLocalRows(grid, myArrays)),
                new Call("fromRank(grid, 0, ejml)", "a.copy()", () -> DdMatrix.fromRank(grid, 0, ejml)),
                new Call("uniform(grid, m, n, 1)", "rng.random((m, n))", 0.05, () -> DdMatrix.uniform(grid, m, n, 1)),
                new Call(
                        "uniform(grid, m, n, 2, 5, 1)",
                        "rng.uniform(2, 5, (m, n))",
                        0.05,
                        () -> DdMatrix.uniform(grid, m, n, 2, 5, 1)),
                new Call(
                        "normal(grid, m, n, 1)",
                        "rng.standard_normal((m, n))",
                        0.05,
                        () -> DdMatrix.normal(grid, m, n, 1)),
                new Call(
                        "exponential(grid, m, n, 2, 1)",
                        "rng.exponential(0.5, (m, n))",
                        0.05,
                        () -> DdMatrix.exponential(grid, m, n, 2, 1)),
                new Call(
                        "weibull(grid, m, n, 1.5, 1, 1)",
                        "rng.weibull(1.5, (m, n))",
                        0.05,
                        () -> DdMatrix.weibull(grid, m, n, 1.5, 1, 1)),
                new Call("binomial(10, u, 1)", "rng.binomial(10, u)", 0.05, () -> DdMatrix.binomial(10, u, 1)),
                new Call("a.copy()", "a.copy()", () -> a.copy()),
                new Call("a.reblock(16)", "a.copy()", () -> a.reblock(16)),
                new Call("a.asRowBlock()", "a.copy()", () -> a.asRowBlock()),
                new Call("a.asColBlock()", "a.copy()", () -> a.asColBlock()),
                new Call("a.asRowCyclic(1)", "a.copy()", () -> a.asRowCyclic(1)),
                new Call("a.asColCyclic(1)", "a.copy()", () -> a.asColCyclic(1)),
                new Call("a.toEjml()", "a.copy()", () -> a.toEjml()),
                new Call("a.toArray2()", "list(a.copy())", () -> a.toArray2()),
                new Call("vector.toArray()", "flat.copy()", () -> vector.toArray()),
                new Call(
                        "a.format().isEmpty()",
                        "not array2string(a, threshold=100)",
                        () -> a.format().isEmpty()),
                new Call("diagonal.diag()", "diagonal_matrix(values)", () -> diagonal.diag()));
    }
}
