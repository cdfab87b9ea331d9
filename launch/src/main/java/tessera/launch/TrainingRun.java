package tessera.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;
import tessera.io.Tables;
import tessera.launch.frame.Frame;
import tessera.launch.frame.Runner;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Table;

/**
 * The run from which {@code lib/make-cache} makes the JDK's ahead-of-time cache. The cache keeps the classes that it loads,
 * its lambdas ready linked, and which methods were hot, so later runs of the same kinds reach full speed sooner.
 */
final class TrainingRun {
    /** The system property that names a scratch folder, and asks for this run in place of a command. */
    static final String FOLDER = "tessera.training";

    /** Enough for a fit to start from a sample and to reuse its crossproduct. */
    private static final int ROWS = 70_000;

    private static final int PREDICTORS = 48;
    private static final int GROUP_SIZE = 100;
    private static final int JOBS = 500;
    private static final int SHOPS = 16;
    private static final int DAYS = 200;

    /** Enough for the methods of large matrices, and for their inner loops to be compiled. */
    private static final int ORDER = 700;

    /** Long enough to show which methods are hot. An {@code @} stands for the scratch folder. */
    private static final String LONG_COMMANDS = """
            glm @large.csv --formula yes~x1+kind --family binomial --save @logit.json
            evaluate @logit.json @large.csv
            glm @large.csv --formula count~x1+kind --family poisson --by group
            glm @large.csv --formula count~x1 --by kind --save @groups.json
            predict @groups.json @large.csv --out @predicted.csv
            glm @large.csv --formula yes~x1*x2 --family binomial --by group
            glm @large.csv --formula count~ns(x1,3)+cut(x2,3) --subset group>0
            glm @large.csv --formula count~x1+x2+kind+factor(group%%40)+offset(log(group+1)) --family poisson
            glm @large.csv --formula yes~.-count-kind-group --family binomial --format json
            glm @large.csv --formula kind~.-count-yes-group --family multinomial
            glm @large.csv --formula yes~.-count-kind-group+(x1+x2+x3+x4+x5+x6+x7)^2 --family binomial --alpha 1 --folds 0
            glm @large.csv --formula x1~x2+x3+x4|group+count+kind --cluster group --format json --save @panel.json
            evaluate @panel.json @large.csv --format json
            glm @large.csv --formula yes~x1+x2|group+count+kind --family binomial --cluster group
            describe @large.csv
            forecast @sales.csv --by shop --time date --value sold --horizon 14
            """;

    /** Only for their classes and lambdas. Every start loads all of those, at about 15 ms for a thousand. */
    private static final String SHORT_COMMANDS = """
            glm @gaps.csv --formula yes~x1+x3+kind --family binomial --drop1 --margins --report @fit.html --save @gaps.json
            glm @small.csv --formula count~x1+kind --alpha 1 --folds 3
            predict @gaps.json @gaps.csv --se
            pca @small.csv --scale
            kmeans @small.csv --centers 3
            solve @matrix.csv @matrix.csv
            convert @small.csv @small.parquet
            describe @small.parquet
            """;

    private static final String PROGRAM = """
            import tessera.comm.*;

            void main(String[] args) {
                Spmd.run(args, (world, _) -> {
                    for (var rank : List.of(0, 1)) {
                        world.println("%.1f of ".formatted(rank < 1 ? 0.5 : 1) + world.size());
                    }
                });
            }
            """;

    private TrainingRun() {}

    /** Returns the first exit status that is not 0, or else 0. */
    static int run(Path folder) throws IOException {
        Files.writeString(folder.resolve("Program.java"), PROGRAM);
        Spmd.local(1, world -> {
            Tables.write(sales(world), folder.resolve("sales.csv"));
            Tables.write(data(world, ROWS, PREDICTORS), folder.resolve("large.csv"));
            Table small = data(world, GROUP_SIZE, 2);
            Tables.write(small, folder.resolve("small.csv"));
            Tables.write(
                    small.derive("x3", row -> row.number("x2") < 5 ? row.number("x2") : Double.NaN),
                    folder.resolve("gaps.csv"));
            Tables.write(small.select("x1", "x2"), folder.resolve("matrix.csv"));
            return folder;
        });
        Spmd.local(2, TrainingRun::algebra);
        String jobs = "each -k echo :::" + " item".repeat(JOBS) + "\n";
        String program = ToolProvider.getSystemJavaCompiler() == null ? "" : "run @Program.java";
        return (LONG_COMMANDS + jobs + SHORT_COMMANDS + program)
                .lines()
                .map(line -> Stream.of(line.replaceFirst(" ", " -n 2 ").split(" "))
                        .map(word -> word.replace("@", folder + "/"))
                        .toArray(String[]::new))
                .mapToInt(words -> new Frame(new Main(), Runner.SPMD).execute(words))
                .filter(status -> status != 0)
                .findFirst()
                .orElse(0);
    }

    private static double algebra(Communicator world) {
        Grid grid = Grid.of(world);
        DdMatrix a = DdMatrix.normal(grid, ORDER, ORDER, 1);
        DdMatrix b = DdMatrix.uniform(grid, ORDER, 2, 2);
        DdMatrix symmetric = a.crossprod();
        DdMatrix tall = DdMatrix.normal(grid, 20 * ORDER, 10, 3);
        var _ = List.of(symmetric.cholesky().solve(b), a.qr(), symmetric.eigenSymmetric(), a.svd(), tall.solve(tall));
        return a.mult(a.solve(b)).minus(b).normF() + tall.kmeans(8, 1, 10).rounds();
    }

    private static Table sales(Communicator world) {
        var random = new SplittableRandom(1);
        return Table.builder(world)
                .numbers(
                        "shop",
                        IntStream.range(0, SHOPS * DAYS)
                                .map(i -> i / DAYS)
                                .asDoubleStream()
                                .toArray())
                .add(
                        "date",
                        NumberColumn.of(
                                ColumnType.DATE,
                                IntStream.range(0, SHOPS * DAYS)
                                        .mapToDouble(i -> i % DAYS)
                                        .toArray()))
                .build()
                .derive("sold", row -> Math.rint(random.nextGaussian(100 + 10 * (row.number("date") % 7), 10)));
    }

    private static Table data(Communicator world, int rows, int predictors) {
        var random = new SplittableRandom(1);
        Table.Builder columns = Table.builder(world);
        for (int j = 1; j <= predictors; j++) {
            columns.numbers(
                    "x" + j,
                    random.ints(rows, -9999, 9999).mapToDouble(k -> k / 1e3).toArray());
        }
        return columns.build()
                .derive("yes", row -> random.nextGaussian() < row.number("x1") / 5 ? 1 : 0)
                .derive("count", _ -> Math.rint(Math.exp(4.5 + random.nextGaussian() / 6)))
                .derive("group", _ -> random.nextInt(ROWS / GROUP_SIZE))
                .deriveText("kind", _ -> Character.toString('a' + random.nextInt(5)));
    }
}
