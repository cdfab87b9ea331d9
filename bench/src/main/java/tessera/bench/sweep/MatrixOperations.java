package tessera.bench.sweep;

import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.ejml.simple.SimpleMatrix;
import tessera.bench.harness.Program;
import tessera.bench.sweep.Trial.Call;
import tessera.comm.Communicator;
import tessera.dmat.DdMatrix;
import tessera.dmat.Svd;
import tessera.dmat.SymmetricEigen;
import tessera.grid.Grid;
import tessera.io.Matrices;

/**
 * The operations of {@link DdMatrix}, beside NumPy, SciPy and scikit-learn. A row is named by its Java call, and {@code matrices.py}
 * has the same operands under the same names. A checksum is the sum of the magnitudes in a result.
 */
public final class MatrixOperations {
    /** The kind of input for work that grows faster than the number of entries. */
    private static final String SYSTEM = "system";

    static final LibrarySection SECTION = new LibrarySection(
            MatrixOperations.class,
            List.of(
                    input("matrix", 1409, 1409),
                    input("matrix", 53_003, 37),
                    input("matrix", 37, 53_003),
                    input("matrix", 110, 90),
                    input(SYSTEM, 769, 769),
                    input(SYSTEM, 30_011, 61),
                    input(SYSTEM, 61, 30_011),
                    input(SYSTEM, 103, 103)),
            "NumPy",
            Program.python("-c", "import numpy, scipy, sklearn"),
            Program.python(Program.peer("matrices.py")));

    /** The methods that touch no entry, and those that run the code of one that has a row. */
    private static final Set<String> UNTIMED = Set.of("""
            grid layout getNumRows getNumCols getNumElements isVector isInBounds local colnames setColnames toString
            ones createLike zero redistribute balance regrid asBlock extractVector rowsUpper colsUpper tail concatColumns concatRows print
            atMost greaterThan notEqualTo sd colSds rowSds elementMin colMins rowMins whichMin colWhichMax rowWhichMax colAlls rowAlls
            choleskyInPlace luInPlace qrInPlace inverseSqrtSymmetric logSymmetric functionSymmetric norm2 conditionP2 rank
            """.split("\\s+"));

    private MatrixOperations() {}

    public static void main(String[] args) {
        Trial.run(args, MatrixOperations::callsOn, MatrixOperations::checksum);
    }

    /** Throws if a public method of {@link DdMatrix} has no row. */
    private static void requireEveryMethod(Grid grid) {
        DdMatrix a = DdMatrix.normal(grid, 10, 10, 1);
        List<String> rows = Stream.concat(ofMatrix(a, a).stream(), ofSystem(a, a).stream())
                .map(call -> "." + call.name())
                .toList();
        List<String> missing = Arrays.stream(DdMatrix.class.getMethods())
                .filter(method -> method.getDeclaringClass() == DdMatrix.class)
                .map(Method::getName)
                .filter(name ->
                        !UNTIMED.contains(name) && rows.stream().noneMatch(row -> row.contains("." + name + "(")))
                .distinct()
                .toList();
        if (!missing.isEmpty()) {
            throw new IllegalStateException("The sweep has no row for these methods of DdMatrix: " + missing);
        }
    }

    private static List<Call> callsOn(Communicator world, Path folder) {
        Grid grid = Grid.of(world);
        requireEveryMethod(grid);
        DdMatrix a = Matrices.read(grid, folder.resolve("a.npy"));
        DdMatrix u = Matrices.read(grid, folder.resolve("u.npy"));
        return folder.getFileName().toString().startsWith(SYSTEM) ? ofSystem(a, u) : ofMatrix(a, u);
    }

    private static List<Call> ofMatrix(DdMatrix a, DdMatrix u) {
        DdMatrix work = a.copy();
        var indexing = new IndexingCalls(a, u, work);
        return Stream.of(
                        new ConstructionCalls(a, u).all(),
                        new EntrywiseCalls(a, u, work).all(),
                        indexing.reading(),
                        indexing.writing(),
                        new StatisticCalls(a, u).all())
                .flatMap(List::stream)
                .toList();
    }

    private static List<Call> ofSystem(DdMatrix a, DdMatrix u) {
        return new AlgebraCalls(a, u, a.copy()).all();
    }

    /** A call that changes {@code work} in place, which is then its result. */
    static Call update(String name, String numpy, Runnable change, DdMatrix work) {
        return new Call(name, numpy, () -> {
            change.run();
            return work;
        });
    }

    /** A copy with a NaN in every tenth row. */
    static DdMatrix withHoles(DdMatrix a) {
        long n = a.getNumCols();
        return a.elementOp((i, j, x) -> i % 10 == 0 && j == i % n ? Double.NaN : x);
    }

    private static Input input(String kind, int rows, int cols) {
        return new Input(kind + " " + rows + " x " + cols, (long) rows * cols > 100_000, (world, folder) -> {
            Matrices.write(DdMatrix.normal(Grid.of(world), rows, cols, 1), folder.resolve("a.npy"));
            Matrices.write(DdMatrix.uniform(Grid.of(world), rows, cols, 2), folder.resolve("u.npy"));
        });
    }

    private static double checksum(Object result) {
        return switch (result) {
            case DdMatrix matrix ->
                matrix.map(x -> Double.isNaN(x) ? 0 : Math.abs(x)).elementSum();
            case Svd svd -> checksum(svd.u()) + checksum(svd.singularValues()) + checksum(svd.v());
            case SymmetricEigen eigen -> checksum(eigen.eigenvalues()) + checksum(eigen.eigenvectors());
            case SimpleMatrix matrix -> checksum(matrix.getDDRM().getData());
            case double[][] rows ->
                Arrays.stream(rows).mapToDouble(MatrixOperations::checksum).sum();
            case double[] values -> {
                double sum = 0;
                for (double value : values) {
                    sum += Math.abs(value);
                }
                yield sum;
            }
            case Boolean truth -> truth ? 1 : 0;
            default -> Math.abs(((Number) result).doubleValue());
        };
    }
}
