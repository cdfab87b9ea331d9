package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import tessera.comm.TesseraException;

/** Whether an in-place factorization can overwrite a matrix depends on the layout; what the caller sees must not. */
class InPlaceTest {
    private static final List<Consumer<DdMatrix>> FACTORIZATIONS =
            List.of(DdMatrix::choleskyInPlace, DdMatrix::luInPlace, DdMatrix::qrInPlace);

    @Test
    void theMatrixIsUsedUp() {
        Sweep.someGrids(grid -> {
            DdMatrix other = DdMatrix.ones(grid, 5, 5);
            for (Consumer<DdMatrix> factorization : FACTORIZATIONS) {
                DdMatrix a = DdMatrix.hilbert(grid, 5);
                factorization.accept(a);
                for (Executable use : List.<Executable>of(a::normF, a::zero, a::svd, a::local, () -> other.mult(a))) {
                    String message = assertThrows(TesseraException.class, use).getMessage();
                    assertTrue(message.contains("used up"), message);
                }
                assertTrue(a.toString().startsWith("used-up"));
            }
        });
    }

    @Test
    void aMatrixWithAGapIsRefusedAndKept() {
        Sweep.someGrids(grid -> {
            DdMatrix a = DdMatrix.diag(grid, 4, Double.NaN, 9);
            for (Consumer<DdMatrix> factorization : FACTORIZATIONS) {
                assertThrows(TesseraException.class, () -> factorization.accept(a));
                assertEquals(9, a.get(2, 2));
            }
        });
    }
}
