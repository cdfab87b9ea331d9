package tessera.bench.sweep;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tessera.bench.harness.Program;
import tessera.bench.sweep.Trial.Call;
import tessera.comm.Communicator;
import tessera.io.Tables;
import tessera.table.Aggregate;
import tessera.table.ColumnSummary;
import tessera.table.Factor;
import tessera.table.Groups;
import tessera.table.Table;

/** The operations of {@link Table} and {@link Groups}, beside data.table on two threads. */
public final class TableOperations {
    static final Program DATA_TABLE = Program.of("Rscript", "-e", "library(data.table)");

    static final LibrarySection SECTION = new LibrarySection(
            TableOperations.class,
            TableInputs.SALES,
            "data.table",
            DATA_TABLE,
            Program.of("Rscript", Program.peer("tables.R")));

    private final Communicator world;

    // tables.R has the same table under the same name.
    private final Table d;

    private TableOperations(Communicator world, Path folder) {
        this.world = world;
        d = Tables.read(world, folder.resolve("data.csv"));
    }

    private List<Call> calls() {
        var calls = new ArrayList<>(verbs());
        for (String keys : List.of("shop", "customer", "region", "user", "day", "region, day, shop")) {
            calls.add(new Call(
                    "partitionBy(" + keys + ")",
                    "d[order(" + keys + ")]",
                    () -> d.partitionBy(keys.split(", ")).table()));
        }
        for (String key : List.of("shop", "user")) {
            calls.addAll(byGroup(key));
        }
        return calls;
    }

    private List<Call> verbs() {
        double[] scores = d.numbers("score");
        String[] users = IntStream.range(0, scores.length)
                .mapToObj(d.column("user")::text)
                .toArray(String[]::new);
        return List.of(
                new Call("filter by number", "d[price > 400]", () -> d.filter(row -> row.number("price") > 400)),
                new Call(
                        "filter by text",
                        "d[region == 'east']",
                        () -> d.filter(row -> "east".equals(row.text("region")))),
                new Call(
                        "derive",
                        "work[, total := items * price]",
                        () -> d.derive("total", row -> row.number("items") * row.number("price"))),
                new Call(
                        "deriveText",
                        "work[, place := paste(region, shop)]",
                        () -> d.deriveText("place", row -> row.text("region") + " " + row.text("shop"))),
                new Call("select", "d[, .(user, day, price)]", () -> d.select("user", "day", "price")),
                new Call("head", "head(d, 900)", () -> d.head(900)),
                new Call("with", "set(work, j = 'again', value = d$score)", () -> d.with("again", d.column("score"))),
                new Call("collect", "copy(d)", d::collect),
                new Call("factor(region)", "coded(d$region)", () -> d.factor("region")),
                new Call("factor(user)", "coded(d$user)", () -> d.factor("user")),
                new Call(
                        "text(day)",
                        "d[, .(as.character(unique(day))[match(day, unique(day))])]",
                        () -> Table.builder(world).add("day", d.text("day")).build()),
                new Call(
                        "builder",
                        "data.table(d$score, d$user)",
                        () -> Table.builder(world)
                                .numbers("score", scores)
                                .text("user", users)
                                .build()),
                new Call(
                        "format",
                        "{capture.output(print(d, trunc.cols = TRUE)); 1}",
                        () -> d.format().isEmpty() ? 0 : 1),
                new Call(
                        "ColumnSummary.of",
                        "described(d)",
                        () -> ColumnSummary.of(d, 12).stream()
                                .mapToLong(column -> column.missing() + column.levelCount())
                                .sum()));
    }

    /** Both sides have sorted the rows beforehand, except where the name says partitionBy. */
    private List<Call> byGroup(String key) {
        Groups groups = d.partitionBy(key);
        return List.of(
                summary(groups, "count()", ".N", Aggregate.count()),
                summary(groups, "count", "sum(!is.na(price))", Aggregate.count("price")),
                summary(groups, "sum", "sum(price, na.rm = TRUE)", Aggregate.sum("price")),
                summary(groups, "mean", "mean(price, na.rm = TRUE)", Aggregate.mean("price")),
                summary(groups, "sd", "sd(price, na.rm = TRUE)", Aggregate.sd("price")),
                summary(groups, "median", "median(price, na.rm = TRUE)", Aggregate.median("price")),
                summary(groups, "min", "min(score)", Aggregate.min("score")),
                summary(groups, "max", "max(day)", Aggregate.max("day")),
                summary(groups, "of", "sum(score^2)", Aggregate.of("squares", "score", TableOperations::squares)),
                sorted(
                        groups,
                        "apply",
                        "range(score)",
                        () -> groups.withProgress((_, _) -> {})
                                .apply(group -> {
                                    var scores = Arrays.stream(group.rows().numbers("score"))
                                            .summaryStatistics();
                                    return group.result()
                                            .numbers("range", scores.getMin(), scores.getMax())
                                            .build();
                                })
                                .table()),
                new Call(
                        "partitionBy(" + key + ").summarise",
                        "d[, mean(score), keyby = " + key + "]",
                        () -> d.partitionBy(key).summarise(Aggregate.mean("score"))),
                new Call(
                        "select.partitionBy(" + key + ").summarise",
                        "d[, mean(score), keyby = " + key + "]",
                        () -> d.select(key, "score").partitionBy(key).summarise(Aggregate.mean("score"))));
    }

    private static double squares(double[] values) {
        return Arrays.stream(values).map(value -> value * value).sum();
    }

    private static Call summary(Groups groups, String name, String expression, Aggregate aggregate) {
        return sorted(groups, "summarise " + name, expression, () -> groups.summarise(aggregate));
    }

    private static Call sorted(Groups groups, String name, String expression, Supplier<Object> work) {
        String key = groups.keys().getFirst();
        return new Call(name + " by " + key, "sorted$%s[, %s, keyby = %s]".formatted(key, expression, key), work);
    }

    public static void main(String[] args) {
        Trial.run(args, (world, folder) -> new TableOperations(world, folder).calls(), TableOperations::checksum);
    }

    private static double checksum(Object result) {
        return switch (result) {
            case Table table -> TableInputs.checksum(table);
            case Factor factor -> factor.levels().size() + factor.codes()[0] + 1;
            default -> ((Number) result).doubleValue();
        };
    }
}
