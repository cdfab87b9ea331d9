package tessera.dmat.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tessera.dmat.local.Tile;

/** A machine uses only one of the two ways, so both are tested here. */
class TwoWayProductTest {
    @ParameterizedTest
    @EnumSource
    void addsBothProductsWithinWindows(TwoWayProduct product) {
        for (int rows : new int[] {0, 1, 7}) {
            for (int cols : new int[] {1, 8, 19}) {
                Tile a = window(rows, cols);
                Tile x = window(cols, 1);
                Tile w = window(rows, 1);
                Tile y = window(rows, 1);
                Tile z = window(cols, 1);
                product.add(a, x, y, w, z);
                assertArrayEquals(Kernels.product(a, x).add(window(rows, 1)).toArray(), y.toArray());
                assertArrayEquals(Kernels.product(a.t(), w).add(window(cols, 1)).toArray(), z.toArray());
            }
        }
    }

    /** Small whole numbers, whose sums are exact in any order, amid NaN. */
    private static Tile window(int rows, int cols) {
        Tile window = Tile.zeros(rows + 3, cols + 2).fill(Double.NaN).part(2, rows + 2, 1, cols + 1);
        for (int k = 0; k < rows * cols; k++) {
            window.set(k % rows, k / rows, 1 + k * k % 13);
        }
        return window;
    }
}
