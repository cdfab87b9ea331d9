package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Cases.at;
import static tessera.dmat.Cases.matrix;
import static tessera.dmat.Residuals.assertSameEntries;
import static tessera.dmat.Residuals.assertSolves;
import static tessera.dmat.Sweep.distribute;
import static tessera.dmat.Sweep.random;

import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.dmat.Solution.Method;

/** Each entry of a solution against the exact one, and what is said about its accuracy. */
class SolutionAccuracyTest {
    /** An order at which a factorization borrows its matrix instead of copying it. */
    private static final int LARGE = 520;

    private record Problem(SimpleMatrix a, SimpleMatrix b, SimpleMatrix x) {
        static Problem of(HardProblem family, int seed) {
            SimpleMatrix both = family.draw(new Random(seed * 7919L + 13));
            int n = both.getNumCols() - 1;
            SimpleMatrix a = both.cols(0, n);
            SimpleMatrix b = both.getColumn(n);
            return new Problem(a, b, ExactSolution.of(a, b));
        }
    }

    private static void assertAccurate(SimpleMatrix exact, DdMatrix found) {
        double error = ExactSolution.error(exact, found.toEjml());
        assertTrue(error < 1e-12, () -> "an entry has a relative error of " + error);
    }

    @ParameterizedTest
    @EnumSource
    void everyEntryIsAccurateAndWithinTheBound(HardProblem family) {
        List<Problem> problems = IntStream.range(0, 42)
                .mapToObj(seed -> Problem.of(family, seed))
                .toList();
        Sweep.someGrids(grid -> {
            int ranks = grid.world().size();
            // One rank takes all the problems, and each larger grid a few of its own.
            for (int k = grid.rows() + grid.cols() - 2; k < problems.size(); k += ranks == 1 ? 1 : 14) {
                Problem problem = problems.get(k);
                Solution solution =
                        distribute(grid, problem.a, k + ranks).solveWithBounds(distribute(grid, problem.b, k / 2));
                assertAccurate(problem.x, solution.x());
                assertTrue(
                        ExactSolution.error(problem.x, solution.x().toEjml()) <= solution.errorBound(), "problem " + k);
                assertTrue(solution.errorBound() < 1e-9, "problem " + k);
            }
        });
    }

    private static void checkRoutes(HardProblem family, List<BiFunction<DdMatrix, DdMatrix, DdMatrix>> routes) {
        Sweep.someGrids(grid -> {
            Problem problem = Problem.of(family, grid.rows() + 3 * grid.cols());
            for (var route : routes) {
                assertAccurate(problem.x, route.apply(DdMatrix.of(grid, problem.a), DdMatrix.of(grid, problem.b)));
            }
        });
    }

    @Test
    void everyRouteToASquareSystemRefines() {
        checkRoutes(
                HardProblem.POSITIVE_DEFINITE,
                List.of(
                        DdMatrix::solve,
                        (a, b) -> a.solver().solve(b),
                        (a, b) -> a.lu().solve(b),
                        (a, b) -> a.luInPlace().solve(b),
                        (a, b) -> a.cholesky().solveWithBounds(b).x(),
                        (a, b) -> a.choleskyInPlace().solve(b),
                        (a, b) -> a.qr().solve(b)));
    }

    @Test
    void everyRouteToLeastSquaresRefines() {
        for (HardProblem family : List.of(HardProblem.WEIGHTED_ROWS, HardProblem.TALL_GRADED_SOLUTION)) {
            checkRoutes(
                    family,
                    List.of(
                            DdMatrix::solve,
                            (a, b) -> a.qr().solve(b),
                            (a, b) -> a.qrInPlace().solve(b),
                            (a, b) -> a.lmFit(b).coefficients(),
                            (a, b) -> a.getColumn(0)
                                    .cbind(a)
                                    .lmFit(b)
                                    .coefficients()
                                    .dropRows(1)));
        }
    }

    /** Whole numbers of up to 38 bits beside ones, so that A X is exact for a matrix of small whole numbers. */
    private static SimpleMatrix gradedWholeNumbers(int cols) {
        SimpleMatrix noise = random(LARGE, cols, 1);
        return matrix(LARGE, cols, (i, j) -> i % 7 == 0 ? 1 : Math.rint(0x1p35 * at(noise, i, j)));
    }

    @Test
    void aLargeMatrixIsBorrowedUntilItChanges() {
        SimpleMatrix noise = random(LARGE, LARGE, 2);
        SimpleMatrix a =
                matrix(LARGE, LARGE, (i, j) -> Math.rint(at(noise, i, j) + at(noise, j, i)) + (i == j ? 100 : 0));
        SimpleMatrix x = gradedWholeNumbers(1);
        SimpleMatrix b = a.mult(x);
        Sweep.on(2, 2, 64, grid -> {
            DdMatrix distributed = DdMatrix.of(grid, a);
            Solver solver = distributed.solver();
            Cholesky cholesky = distributed.cholesky();
            assertSameEntries(x, solver.solve(b));
            assertSameEntries(x, cholesky.solve(b));
            distributed.set(LARGE - 1, LARGE - 1, 0);
            assertSolves(a, cholesky.solve(b), b);
            Solution stale = solver.solveWithBounds(DdMatrix.of(grid, b));
            assertSolves(a, stale.x(), b);
            assertEquals(0, stale.refinementSteps());
            assertTrue(ExactSolution.error(x, stale.x().toEjml()) <= stale.errorBound());
        });
    }

    /** The columns of this inverse have a far wider spread than those that need refinement, which fill several blocks. */
    @Test
    void gradedColumnsAreFoundAmongThoseOfAnInverse() {
        int graded = 10;
        SimpleMatrix a = matrix(LARGE, LARGE, (i, j) -> i == j ? 5 : Math.abs(i - j) == 1 ? -1 : 0);
        SimpleMatrix x = gradedWholeNumbers(graded);
        SimpleMatrix b = SimpleMatrix.identity(LARGE).cols(0, 20).concatColumns(a.mult(x));
        Sweep.on(
                1,
                2,
                64,
                grid -> assertSameEntries(x, DdMatrix.of(grid, a).solve(b).cols(20, 20 + graded)));
    }

    /** Whole numbers and a weight of 2³⁰ make A X exact. The right-hand sides fill several blocks. */
    @Test
    void allRightHandSidesOfAWeightedProblemAreRefined() {
        SimpleMatrix noise = random(20_000, 20, 3);
        SimpleMatrix a = matrix(20_000, 20, (i, j) -> Math.rint(9 * at(noise, i, j)) * (i % 5000 == 77 ? 0x1p30 : 1));
        SimpleMatrix x = matrix(20, 9, (i, j) -> 1 + (i + j) % 3);
        Sweep.on(3, 1, 64, grid -> assertSameEntries(x, DdMatrix.of(grid, a).solve(a.mult(x))));
    }

    /** The last row is a small whole step from 2³⁶ times the first, and A X is exact. */
    @ParameterizedTest
    @ValueSource(ints = {9, 40})
    void allRightHandSidesOfAnIllConditionedSystemAreRefined(int sides) {
        SimpleMatrix noise = random(LARGE, LARGE, 4);
        SimpleMatrix a = matrix(LARGE, LARGE, (i, j) -> Math.rint(9 * at(noise, i, j)));
        a.setRow(LARGE - 1, a.getRow(LARGE - 1).plus(a.getRow(0).scale(0x1p36)));
        SimpleMatrix x = matrix(LARGE, sides, (i, j) -> (1 + (i * j + i) % 7) * (i % 2 == 0 ? 1 : -1));
        Sweep.on(2, 1, 64, grid -> assertAccurate(x, DdMatrix.of(grid, a).solve(a.mult(x))));
    }

    @Test
    void everyEntryOfASmallInverseIsAccurate() {
        SimpleMatrix hilbert = matrix(10, 10, (i, j) -> 1.0 / (i + j + 1));
        SimpleMatrix exact = ExactSolution.of(hilbert, SimpleMatrix.identity(10));
        Sweep.someGrids(grid -> assertAccurate(exact, DdMatrix.of(grid, hilbert).invert()));
    }

    @ParameterizedTest
    @EnumSource(names = {"GRADED_SOLUTION", "WEIGHTED_ROWS", "WIDE"})
    void refinementWorksInAnyUnits(HardProblem family) {
        Problem problem = Problem.of(family, 1);
        Sweep.on(2, 1, 2, grid -> {
            for (int[] powers : new int[][] {{-600, 0}, {600, 0}, {-300, -800}, {700, 800}}) {
                DdMatrix a = DdMatrix.of(grid, problem.a).scale(Math.scalb(1.0, powers[0]));
                DdMatrix x = a.solve(problem.b.scale(Math.scalb(1.0, powers[1])));
                assertAccurate(problem.x, x.scale(Math.scalb(1.0, powers[0] - powers[1])));
            }
        });
    }

    @Test
    void ordinarySystemsAreNotRefined() {
        Sweep.on(2, 1, 64, grid -> {
            for (int[] shape :
                    new int[][] {{300, 300, 1}, {300, 300, 300}, {20_000, 20, 1}, {300, 100, 3}, {50, 400, 2}}) {
                DdMatrix a = DdMatrix.normal(grid, shape[0], shape[1], 1);
                assertEquals(
                        0,
                        a.solveWithBounds(DdMatrix.normal(grid, shape[0], shape[2], 2))
                                .refinementSteps());
            }
        });
    }

    /** The componentwise condition number by its formula (Demmel, Hida, Li and Riedy, 2009), for any shape but wide. */
    private static double condition(Problem problem) {
        SimpleMatrix inverse = ExactSolution.of(problem.a, SimpleMatrix.identity(problem.a.getNumRows()));
        SimpleMatrix change =
                abs(inverse).mult(abs(problem.a).mult(abs(problem.x)).plus(abs(problem.b)));
        if (problem.a.getNumRows() > problem.a.getNumCols()) {
            SimpleMatrix residual = problem.b.minus(problem.a.mult(problem.x));
            change = change.plus(abs(inverse.mult(inverse.transpose()))
                    .mult(abs(problem.a).transpose().mult(abs(residual))));
        }
        return change.elementDiv(abs(problem.x)).elementMax();
    }

    private static SimpleMatrix abs(SimpleMatrix a) {
        return a.elementOp((int _, int _, double x) -> Math.abs(x));
    }

    @Test
    void theConditionNumberIsThatOfTheSolution() {
        Sweep.on(1, 2, 2, grid -> {
            for (HardProblem family : List.of(HardProblem.GRADED_SOLUTION, HardProblem.TALL_GRADED_SOLUTION)) {
                for (int seed = 0; seed < 5; seed++) {
                    Problem problem = Problem.of(family, seed);
                    double ratio = DdMatrix.of(grid, problem.a)
                                    .solveWithBounds(DdMatrix.of(grid, problem.b))
                                    .condition()
                            / condition(problem);
                    // Random changes add up to less than the worst ones, by the square root of their number.
                    double least = family == HardProblem.GRADED_SOLUTION ? 0.3 : 0.02;
                    assertTrue(ratio > least && ratio < 2, family + " " + seed + ": " + ratio);
                }
            }
        });
    }

    @Test
    void aSmallEntryThatNoLargeOneAffectsIsNotSensitive() {
        Sweep.on(2, 1, 1, grid -> {
            for (int seed = 0; seed < 10; seed++) {
                Problem problem = Problem.of(HardProblem.SEPARATE_SMALL_ENTRIES, seed);
                Solution solution = DdMatrix.of(grid, problem.a).solveWithBounds(DdMatrix.of(grid, problem.b));
                assertTrue(solution.condition() < 1e7, "problem " + seed + ": " + solution.condition());
            }
        });
    }

    @Test
    void theMethodIsTold() {
        Sweep.on(2, 1, 3, grid -> {
            DdMatrix plain = DdMatrix.normal(grid, 30, 30, 1);
            DdMatrix weights = DdMatrix.of(grid, 30, 1, (i, _) -> i == 4 ? 1e20 : 1);
            assertEquals(Method.LU, plain.solver().method());
            assertEquals(Method.SCALED_LU, plain.elementMult(weights).solver().method());
            DdMatrix wilkinson = DdMatrix.of(grid, 30, 30, (i, j) -> i == j || j == 29 ? 1 : i > j ? -1 : 0);
            assertEquals(Method.QR, wilkinson.solver().method());
            assertEquals(Method.QR, plain.cols(0, 3).solveWithBounds(weights).method());
            assertEquals(
                    Method.WEIGHTED_ROWS,
                    plain.cols(0, 3)
                            .elementMult(weights)
                            .solveWithBounds(weights)
                            .method());
            DdMatrix tall = DdMatrix.normal(grid, 500, 3, 1);
            assertEquals(
                    Method.NORMAL_EQUATIONS,
                    tall.solveWithBounds(tall.rowSums()).method());
        });
    }
}
