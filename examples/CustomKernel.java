import java.util.Arrays;
import tessera.comm.Op;
import tessera.comm.Spmd;
import tessera.dmat.DdMatrix;
import tessera.dmat.LocalPart;
import tessera.grid.Grid;

/** A kernel of one's own that works on any layout: {@code ./tessera run examples/CustomKernel.java [ORDER]}. */
class CustomKernel {
    void main(String[] args) {
        Spmd.run(args, (world, arguments) -> {
            long n = arguments.length > 0 ? Long.parseLong(arguments[0]) : 1000;
            var grid = Grid.of(world);
            var a = DdMatrix.of(grid, n, n, (i, j) -> 1000 + Math.log(j + 1.0)); // exp of these would overflow
            causalSoftmax(a);
            a.print();
            var expected = DdMatrix.of(grid, n, n, (i, j) -> j > i ? 0 : 2 * (j + 1.0) / ((i + 1.0) * (i + 2.0)));
            world.println("matches the closed form: " + a.isIdentical(expected, 1e-12));
        });
    }

    /** Overwrites row i with the softmax of its entries 0 to i, followed by zeros. Two numbers a row are sent. */
    void causalSoftmax(DdMatrix a) {
        LocalPart mine = a.local();
        double[] largest = new double[mine.rows()];
        Arrays.fill(largest, Double.NEGATIVE_INFINITY);
        for (int j = 0; j < mine.cols(); j++) {
            for (int i = 0; i < mine.rows(); i++) {
                if (mine.globalCol(j) > mine.globalRow(i)) {
                    mine.set(i, j, Double.NEGATIVE_INFINITY);
                }
                largest[i] = Math.max(largest[i], mine.get(i, j));
            }
        }
        // Other ranks have the rest of these rows. A rank that has no entries must still take part.
        mine.sharingRows().allreduce(largest, Op.MAX);

        double[] sums = new double[mine.rows()];
        for (int j = 0; j < mine.cols(); j++) {
            for (int i = 0; i < mine.rows(); i++) {
                mine.set(i, j, Math.exp(mine.get(i, j) - largest[i]));
                sums[i] += mine.get(i, j);
            }
        }
        mine.sharingRows().allreduce(sums, Op.SUM);

        for (int j = 0; j < mine.cols(); j++) {
            for (int i = 0; i < mine.rows(); i++) {
                mine.set(i, j, mine.get(i, j) / sums[i]);
            }
        }
    }
}
