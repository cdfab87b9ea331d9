package tessera.bench.sweep;

import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.bench.harness.Program;
import tessera.bench.sweep.CommandSection.Command;
import tessera.bench.sweep.CommandSection.Run;
import tessera.comm.Spmd;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;
import tessera.io.Matrices;
import tessera.io.Tables;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Table;

/** The commands that fit no regression, beside commands.R, commands.py and GNU Parallel. */
final class TableCommands {
    static final CommandSection ON_SALES = new CommandSection(TableInputs.SALES, TableCommands::onSales);
    static final CommandSection ON_NUMBERS = new CommandSection(TableInputs.NUMBERS, TableCommands::onNumbers);
    static final CommandSection SOLVE =
            new CommandSection(List.of(system(310), system(3700)), folder -> List.of(solve(folder)));
    static final CommandSection FORECAST = new CommandSection(List.of(series(6), series(330)), TableCommands::forecast);
    static final CommandSection EACH = new CommandSection(List.of(items(23), items(1100)), TableCommands::each);

    private static final double ROUNDING = 1e-9;
    private static final int DAYS = 530;

    private TableCommands() {}

    private static List<Command> onSales(Path folder) {
        Path data = folder.resolve("data.csv");
        Path out = folder.resolve("out.csv");
        Object[] firstColumns = {"cut", "-d,", "-f1-4"};
        return List.of(
                besideR(
                        "describe",
                        new Run(Program.tessera("describe", data), TableCommands::missingAndLevels),
                        new Run(rScript("describe", data))),
                gzip(folder, "csv", "csv.gz"),
                gzip(folder, "csv.gz", "csv"),
                convert(folder, "csv", "parquet"),
                convert(folder, "parquet", "csv"),
                convert(folder, "csv", "arrow"),
                convert(folder, "arrow", "parquet"),
                besideR(
                        "apply",
                        writing(
                                Program.tessera("apply", data, "--by", "day", "--out", out, "--")
                                        .with(firstColumns),
                                out),
                        writing(rScript("apply", data, out).with(firstColumns), out)),
                besideR(
                        "run",
                        writing(Program.tessera("run", Program.peer("MeanPrices.java"), data, out), out),
                        writing(rScript("run", data, out), out)));
    }

    private static List<Command> onNumbers(Path folder) {
        Path data = folder.resolve("data.csv");
        return List.of(
                convert(folder, "csv", "npy"),
                convert(folder, "npy", "csv"),
                solve(folder),
                besidePython(
                        "pca",
                        "NumPy",
                        new Run(Program.tessera("pca", data, "--format", "csv"), sumOf("std_dev")),
                        new Run(pythonScript("pca", data))),
                besidePython(
                        "kmeans",
                        "scikit-learn",
                        new Run(
                                Program.tessera("kmeans", data, "--centers", TableInputs.CLUSTERS, "--format", "csv"),
                                sumOf("within_ss")),
                        new Run(pythonScript("kmeans", data, TableInputs.CLUSTERS))));
    }

    private static Command convert(Path folder, String from, String to) {
        return besidePython(
                "convert " + from + " to " + to,
                "pyarrow",
                converted(Program.tessera("convert"), folder, from, to),
                converted(pythonScript("convert"), folder, from, to));
    }

    private static Command gzip(Path folder, String from, String to) {
        return besideR(
                "convert " + from + " to " + to,
                converted(Program.tessera("convert"), folder, from, to),
                converted(rScript("convert"), folder, from, to));
    }

    private static Run converted(Program converter, Path folder, String from, String to) {
        Path out = folder.resolve("out." + to);
        return writing(converter.with(folder.resolve("data." + from), out), out);
    }

    private static Input system(int order) {
        return new Input("system " + order + " x " + order, order > 1000, (world, folder) -> {
            Matrices.write(DdMatrix.normal(Grid.of(world), order, order, 1), folder.resolve("data.npy"));
            Matrices.write(DdMatrix.normal(Grid.of(world), order, 3, 2), folder.resolve("sides.npy"));
        });
    }

    private static Command solve(Path folder) {
        Object[] operands = {"solve", folder.resolve("data.npy"), folder.resolve("sides.npy")};
        Path out = folder.resolve("out.npy");
        return besidePython(
                "solve",
                "NumPy",
                writing(Program.tessera(operands).with("--out", out), out),
                writing(pythonScript(operands).with(out), out));
    }

    private static Input series(int count) {
        return new Input("series " + count + " x " + DAYS, count > 100, (world, folder) -> {
            var random = new SplittableRandom(1);
            double[] shops = IntStream.range(0, count * DAYS)
                    .mapToDouble(i -> Math.floorDiv(i, DAYS))
                    .toArray();
            double[] days = IntStream.range(0, shops.length)
                    .mapToDouble(i -> 19_000 + i % DAYS)
                    .toArray();
            double[] sales = IntStream.range(0, shops.length)
                    .mapToDouble(i -> Math.rint(300 + shops[i] + 20 * (days[i] % 7) + 10 * random.nextGaussian()))
                    .toArray();
            Table table = Table.builder(world)
                    .numbers("shop", shops)
                    .add("day", NumberColumn.of(ColumnType.DATE, days))
                    .numbers("sales", sales)
                    .deal();
            Tables.write(table, folder.resolve("data.csv"));
        });
    }

    /** The two sides estimate the seasons in different ways, so their forecasts agree only roughly. */
    private static List<Command> forecast(Path folder) {
        Path data = folder.resolve("data.csv");
        Program ours = Program.tessera("forecast", data, "--time", "day", "--value", "sales", "--by", "shop")
                .with("--horizon", 14, "--method", "theta");
        return List.of(new Command(
                "tessera forecast",
                new Run(ours, sumOf("forecast")),
                "R forecast",
                Program.of("Rscript", "-e", "library(data.table); library(forecast)"),
                new Run(rScript("forecast", data)),
                0.01));
    }

    private static Input items(int count) {
        return new Input("items " + count, count > 1000, (world, folder) -> {
            double[] items = IntStream.range(0, count).asDoubleStream().toArray();
            Tables.write(Table.builder(world).numbers("item", items).deal(), folder.resolve("data.csv"));
        });
    }

    private static List<Command> each(Path folder) {
        Object[] words = {"-k", "-j", 2, "-a", folder.resolve("data.csv"), "echo {} | tr 0-8 1-9"};
        return List.of(new Command(
                "tessera each",
                new Run(Program.tessera("each").with(words), String::hashCode),
                "GNU Parallel",
                Program.of("parallel", "--version"),
                new Run(Program.of("parallel").with(words).withEnvironment("PARALLEL_SHELL", "bash"), String::hashCode),
                0));
    }

    private static Command besideR(String name, Run ours, Run theirs) {
        return new Command("tessera " + name, ours, "data.table", TableOperations.DATA_TABLE, theirs, ROUNDING);
    }

    private static Program rScript(Object... arguments) {
        return Program.of("Rscript", Program.peer("commands.R")).with(arguments);
    }

    private static Command besidePython(String name, String peer, Run ours, Run theirs) {
        return new Command(
                "tessera " + name, ours, peer, Program.python("-c", "import pyarrow, sklearn"), theirs, ROUNDING);
    }

    private static Program pythonScript(Object... arguments) {
        return Program.python("-B", Program.peer("commands.py")).with(arguments);
    }

    private static Run writing(Program program, Path out) {
        return new Run(
                program,
                _ -> Spmd.local(2, world -> TableInputs.checksum(Tables.read(world, out)))
                        .getFirst());
    }

    /** The sum of a column of the CSV that a command prints. */
    private static ToDoubleFunction<String> sumOf(String column) {
        return output -> {
            List<String[]> lines =
                    output.lines().map(line -> line.split(",", -1)).toList();
            int at = List.of(lines.getFirst()).indexOf(column);
            return lines.stream()
                    .skip(1)
                    .mapToDouble(fields -> Double.parseDouble(fields[at]))
                    .sum();
        };
    }

    private static double missingAndLevels(String description) {
        return Pattern.compile("(?m)^\\w+ +[a-z-]+ +(\\d+) +(?:(\\d+) levels)?")
                .matcher(description)
                .results()
                .mapToLong(line ->
                        Long.parseLong(line.group(1)) + (line.group(2) == null ? 0 : Long.parseLong(line.group(2))))
                .sum();
    }
}
