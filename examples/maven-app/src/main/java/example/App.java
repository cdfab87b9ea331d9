package example;

import tessera.comm.Spmd;
import tessera.dmat.Blas;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;

/** Solves a random system on however many ranks it is started with. */
public final class App {
    private App() {}

    public static void main(String[] args) {
        Spmd.run(args, (world, _) -> {
            var grid = Grid.of(world);
            var a = DdMatrix.normal(grid, 1000, 1000, 42);
            var truth = DdMatrix.of(grid, 1000, 1, (i, _) -> i);
            double error = a.solve(a.mult(truth)).minus(truth).normF() / truth.normF();
            world.println(world.size() + " ranks, " + world.transport() + ", " + Blas.description());
            world.println("relative error %.1e".formatted(error));
        });
    }
}
