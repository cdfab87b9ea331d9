import java.nio.file.Path;
import tessera.comm.Spmd;
import tessera.io.Tables;
import tessera.table.Aggregate;
import tessera.table.Table;

/** {@code tessera run MeanPrices.java IN OUT}: the program that "run" in commands.R is timed beside. */
class MeanPrices {
    void main(String[] args) {
        Spmd.run(args, (world, files) -> {
            Table sales = Tables.read(world, Path.of(files[0])).filter(row -> row.number("items") > 0);
            Tables.write(sales.partitionBy("region", "shop").summarise(Aggregate.mean("price")), Path.of(files[1]));
        });
    }
}
