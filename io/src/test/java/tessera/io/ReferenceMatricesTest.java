package tessera.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.dmat.DdMatrix;
import tessera.dmat.Lu;
import tessera.dmat.SingularMatrixException;
import tessera.grid.Grid;

/** Every value in matrices.json, which SciPy computed, in the folder that TESSERA_REFERENCE names. */
class ReferenceMatricesTest {
    private static final double ULP = Math.ulp(1.0);

    /** Grid rows, grid columns and block size. */
    private static final int[][] GRIDS = {{1, 1, 64}, {1, 2, 128}, {2, 1, 3}, {2, 2, 1}, {3, 2, 2}, {1, 7, 64}};

    @TestFactory
    Stream<DynamicTest> everyValue() throws IOException {
        String folder = System.getenv("TESSERA_REFERENCE");
        assertFalse(folder == null && Boolean.parseBoolean(System.getenv("CI")), "TESSERA_REFERENCE is not set");
        assumeTrue(folder != null, "TESSERA_REFERENCE is not set");
        JsonNode cases =
                new ObjectMapper().readTree(Path.of(folder, "matrices.json").toFile());
        assertFalse(cases.isEmpty());
        return cases.valueStream()
                .map(given -> dynamicTest(given.get("name").asText(), () -> {
                    Path file = Path.of(folder, given.get("file").asText());
                    assertTrue(Files.readAllLines(file)
                            .getFirst()
                            .strip()
                            .endsWith(given.get("form").asText()));
                    for (int[] shape : GRIDS) {
                        Spmd.local(shape[0] * shape[1], world -> {
                            check(given, Matrices.read(Grid.of(world, shape[0], shape[1], shape[2]), file));
                            return true;
                        });
                    }
                }));
    }

    private static void check(JsonNode given, DdMatrix a) {
        assertEquals(given.at("/shape/0").asLong(), a.getNumRows());
        assertEquals(given.at("/shape/1").asLong(), a.getNumCols());
        // In exact arithmetic, SciPy's own figure for lund_a is too large by a share of 4.6e-15.
        assertEquals(1, a.normF() / given.get("frobenius_norm").asDouble(), 1e-14);
        checkSingularValues(given, a);
        checkDefiniteness(given, a);
        if (!given.get("det_sign").isNull()) {
            checkDeterminant(given, a);
        }
        SimpleMatrix q = a.qr().q().toEjml();
        SimpleMatrix defect = q.transpose().mult(q).minus(SimpleMatrix.identity(q.getNumCols()));
        assertTrue(defect.normF() < 4 * q.getNumRows() * ULP, "Q is orthonormal");
    }

    private static void checkSingularValues(JsonNode given, DdMatrix a) {
        double[] expected = largest(given);
        assertLeading(expected, a.singularValues());
        assertLeading(expected, a.svd().singularValues());
        assertLeading(new double[] {expected[0]}, a.norm2());
        assertEquals(given.get("rank").asInt(), a.rank());
        if (given.get("condition_2").isNull()) {
            assertTrue(a.conditionP2() > 1 / ((double) a.getNumRows() * ULP), "singular to working precision");
        } else {
            // The least singular value is known only to within rounding of the largest.
            double condition = given.get("condition_2").asDouble();
            assertEquals(1, a.conditionP2() / condition, 4 * condition * ULP);
        }
    }

    private static void checkDefiniteness(JsonNode given, DdMatrix a) {
        if (given.get("symmetric_positive_definite").asBoolean()) {
            assertEquals(given.get("log_abs_det").asDouble(), a.cholesky().logDeterminant(), 1e-10);
            assertLeading(largest(given), a.eigenSymmetric().eigenvalues());
            assertLeading(largest(given), a.eigenvaluesSymmetric());
        } else {
            assertThrows(TesseraException.class, a::cholesky);
        }
    }

    private static void checkDeterminant(JsonNode given, DdMatrix a) {
        Lu lu = a.lu();
        assertEquals(given.get("det_sign").asInt(), lu.determinantSign());
        if (given.get("log_abs_det").isNull()) {
            assertEquals(Double.NEGATIVE_INFINITY, lu.logAbsDeterminant());
            assertThrows(SingularMatrixException.class, a::invert);
        } else {
            assertEquals(given.get("log_abs_det").asDouble(), lu.logAbsDeterminant(), 1e-10);
        }
    }

    private static double[] largest(JsonNode given) {
        return given.get("largest_singular_values")
                .valueStream()
                .mapToDouble(JsonNode::asDouble)
                .toArray();
    }

    /** Equal to within rounding of the first. */
    private static void assertLeading(double[] expected, double... actual) {
        for (int j = 0; j < expected.length; j++) {
            assertEquals(expected[j], actual[j], 32 * ULP * expected[0], () -> Arrays.toString(actual));
        }
    }
}
