package example;

import java.nio.file.Path;
import org.ejml.simple.SimpleMatrix;
import tessera.comm.Spmd;
import tessera.dmat.Blas;
import tessera.dmat.DdMatrix;
import tessera.glm.Glm;
import tessera.glm.family.Family;
import tessera.grid.Grid;
import tessera.io.Tables;

/** Solves a random system on however many ranks it is started with. Given {@code FILE FORMULA}, it also fits a model. */
public final class App {
    private App() {}

    public static void main(String[] args) {
        Spmd.run(args, (world, arguments) -> {
            var grid = Grid.of(world);
            var a = DdMatrix.normal(grid, 1000, 1000, 42);
            var truth = DdMatrix.of(grid, 1000, 1, (i, _) -> i);
            SimpleMatrix difference = a.solve(a.mult(truth)).minus(truth).toEjml(); // gathered on every rank
            double error = difference.normF() / truth.normF();
            world.println(world.size() + " ranks, " + world.transport() + ", " + Blas.description());
            world.println("relative error %.1e".formatted(error));

            if (arguments.length == 2) {
                var table = Tables.read(world, Path.of(arguments[0]));
                world.println(Glm.of(arguments[1], Family.gaussian()).fit(table).summary());
            }
        });
    }
}
