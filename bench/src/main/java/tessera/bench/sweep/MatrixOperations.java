package tessera.bench.sweep;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import tessera.bench.harness.Program;
import tessera.bench.sweep.Trial.Call;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;
import tessera.io.Matrices;

/** The operations of {@link DdMatrix}, beside NumPy. A checksum is the sum of the magnitudes in a result. */
public final class MatrixOperations {
    static final LibrarySection SECTION = new LibrarySection(
            MatrixOperations.class,
            List.of(input(1732, 1732), input(100_000, 30), input(3_000_000, 1)),
            "NumPy",
            Program.python("-c", "import numpy"),
            Program.python(Program.peer("matrices.py")));

    private final Grid grid;
    private final long m;
    private final long n;

    // matrices.py has the same operands under the same names.
    private final DdMatrix a;
    private final DdMatrix u;
    private final DdMatrix work;

    private MatrixOperations(Grid grid, Path folder) {
        this.grid = grid;
        a = Matrices.read(grid, folder.resolve("a.npy"));
        u = Matrices.read(grid, folder.resolve("u.npy"));
        work = a.copy();
        m = a.getNumRows();
        n = a.getNumCols();
    }

    private List<Call> calls() {
        DdMatrix row = u.getRow(0);
        DdMatrix col = u.getColumn(0);
        DdMatrix mask = a.greaterThan(0);
        DdMatrix nearOne = a.map(x -> 1 + x / 1e4);
        return List.of(
                op("a + u", () -> a.plus(u)),
                op("a + 2", () -> a.plus(2)),
                op("a + 2 * u", () -> a.plus(2, u)),
                op("a - u", () -> a.minus(u)),
                op("a - row", () -> a.minus(row)),
                op("a - col", () -> a.minus(col)),
                op("col - row", () -> col.minus(row)),
                op("a * u", () -> a.elementMult(u)),
                op("a * 2", () -> a.scale(2)),
                op("a / u", () -> a.elementDiv(u)),
                op("a / 3", () -> a.divide(3)),
                op("a ** 2", () -> a.elementPower(2)),
                op("u ** 0.5", () -> u.elementPower(0.5)),
                op("u ** a", () -> u.elementPower(a)),
                op("a % u", () -> a.mod(u)),
                op("a // u", () -> a.floorDiv(u)),
                op("minimum(a, u)", () -> a.pmin(u)),
                op("maximum(a, 0)", () -> a.pmax(0)),
                op("-a", () -> a.negative()),
                op("abs(a)", () -> a.abs()),
                op("sign(a)", () -> a.sign()),
                op("sqrt(u)", () -> u.sqrt()),
                op("exp(a)", () -> a.elementExp()),
                op("expm1(a)", () -> a.expm1()),
                op("log(u)", () -> u.elementLog()),
                op("log2(u)", () -> u.log2()),
                op("log10(u)", () -> u.log10()),
                op("log1p(u)", () -> u.log1p()),
                op("sin(a)", () -> a.sin()),
                op("cos(a)", () -> a.cos()),
                op("tan(a)", () -> a.tan()),
                op("arcsin(u)", () -> u.asin()),
                op("arccos(u)", () -> u.acos()),
                op("arctan(a)", () -> a.atan()),
                op("sinh(a)", () -> a.sinh()),
                op("cosh(a)", () -> a.cosh()),
                op("tanh(a)", () -> a.tanh()),
                op("floor(a)", () -> a.floor()),
                op("ceil(a)", () -> a.ceiling()),
                op("trunc(a)", () -> a.trunc()),
                op("rint(a)", () -> a.round()),
                op("round(a, 2)", () -> a.round(2)),
                op("a * a + 1", () -> a.map(x -> x * x + 1)),
                op("a * u + a", () -> a.map(u, (x, y) -> x * y + x)),
                op("a + arange(m)[:, None] - arange(n)", () -> a.elementOp((i, j, x) -> x + i - j)),
                inPlace("work.__iadd__(2 * u)", () -> work.plusInPlace(2, u)),
                inPlace("work.__imul__(-1)", () -> work.scaleInPlace(-1)),
                op("a < u", () -> a.lessThan(u)),
                op("a >= 0", () -> a.atLeast(0)),
                op("a == u", () -> a.equalTo(u)),
                op("logical_and(mask, u)", () -> mask.and(u)),
                op("logical_or(mask, u)", () -> mask.or(u)),
                op("logical_xor(mask, u)", () -> mask.xor(u)),
                op("logical_not(mask)", () -> mask.not()),
                op("isnan(a)", () -> a.isNaN()),
                op("isfinite(a)", () -> a.isFinite()),
                op("where(mask, a, u)", () -> mask.ifElse(a, u)),
                op("where(mask, a, 0)", () -> mask.ifElse(a, 0)),
                op("isnan(a).any()", () -> a.anyNaN()),
                op("not isfinite(a).all()", () -> a.hasUncountable()),
                op("mask.any()", () -> mask.any()),
                op("u.all()", () -> u.all()),
                op("vdot(a, u)", () -> a.dot(u)),
                op("linalg.norm(a)", () -> a.normF()),
                op("linalg.norm(a, 1)", () -> a.norm1()),
                op("linalg.norm(a, inf)", () -> a.normInf()),
                op("abs(a).max()", () -> a.elementMaxAbs()),
                op("a.argmax() // n", () -> a.whichMax().orElseThrow().row()),
                op("(a - a.mean(0)) / a.std(0, ddof=1)", () -> a.scale()),
                op("sum(a)", () -> a.elementSum()),
                op("sum(a, 0)", () -> a.colSums()),
                op("sum(a, 1)", () -> a.rowSums()),
                op("mean(a)", () -> a.mean()),
                op("mean(a, 0)", () -> a.colMeans()),
                op("mean(a, 1)", () -> a.rowMeans()),
                op("prod(nearOne)", () -> nearOne.prod()),
                op("prod(nearOne, 0)", () -> nearOne.colProds()),
                op("prod(nearOne, 1)", () -> nearOne.rowProds()),
                op("var(a, ddof=1)", () -> a.variance()),
                op("var(a, 0, ddof=1)", () -> a.colVars()),
                op("var(a, 1, ddof=1)", () -> a.rowVars()),
                op("max(a)", () -> a.elementMax()),
                op("max(a, 0)", () -> a.colMaxs()),
                op("max(a, 1)", () -> a.rowMaxs()),
                op("median(a)", () -> a.median()),
                op("median(a, 0)", () -> a.colMedians()),
                op("median(a, 1)", () -> a.rowMedians()),
                op("argmin(a, 0)", () -> a.colWhichMin()),
                op("argmin(a, 1)", () -> a.rowWhichMin()),
                op("any(mask, 0)", () -> mask.colAnys()),
                op("any(mask, 1)", () -> mask.rowAnys()),
                op("rng.random((m, n))", () -> DdMatrix.uniform(grid, m, n, 1)),
                op("rng.standard_normal((m, n))", () -> DdMatrix.normal(grid, m, n, 1)),
                op("rng.exponential(0.5, (m, n))", () -> DdMatrix.exponential(grid, m, n, 2, 1)),
                op("rng.weibull(1.5, (m, n))", () -> DdMatrix.weibull(grid, m, n, 1.5, 1, 1)),
                op("rng.binomial(10, u)", () -> DdMatrix.binomial(10, u, 1)));
    }

    private static Call op(String numpy, Supplier<Object> work) {
        return new Call(numpy, numpy, numpy.startsWith("rng.") ? 1e-2 : 1e-9, work);
    }

    private Call inPlace(String numpy, Runnable update) {
        return op(numpy, () -> {
            update.run();
            return work;
        });
    }

    private static Input input(int rows, int cols) {
        return new Input("matrix " + rows + " x " + cols, (long) rows * cols > 1_000_000, (world, folder) -> {
            Matrices.write(DdMatrix.normal(Grid.of(world), rows, cols, 1), folder.resolve("a.npy"));
            Matrices.write(DdMatrix.uniform(Grid.of(world), rows, cols, 2), folder.resolve("u.npy"));
        });
    }

    public static void main(String[] args) {
        Trial.run(
                args,
                (world, folder) -> new MatrixOperations(Grid.of(world), folder).calls(),
                MatrixOperations::checksum);
    }

    private static double checksum(Object result) {
        return switch (result) {
            case DdMatrix matrix -> matrix.abs().elementSum();
            case Boolean truth -> truth ? 1 : 0;
            default -> Math.abs(((Number) result).doubleValue());
        };
    }
}
