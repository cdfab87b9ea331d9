import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.stream.IntStream;
import tessera.comm.Spmd;
import tessera.glm.Glm;
import tessera.glm.Model;
import tessera.glm.Predictions;
import tessera.glm.family.Family;
import tessera.io.Tables;
import tessera.table.ColumnType;
import tessera.table.Group;
import tessera.table.NumberColumn;
import tessera.table.Table;

/**
 * Forecasts each shop's next 14 days by a Poisson regression on time and the day of the week:
 * {@code ./tessera run examples/forecast/PoissonForecast.java sales.csv forecast.csv}.
 */
class PoissonForecast {
    static final int HORIZON = 14;
    static final Glm GLM = Glm.of("customers ~ day + weekday", Family.poisson());

    void main(String[] args) {
        Spmd.run(args, (world, files) -> {
            Table sales = withCalendar(Tables.read(world, Path.of(files[0])));
            Tables.write(sales.partitionBy("shop").apply(this::forecast).table(), Path.of(files[1]));
        });
    }

    Table forecast(Group shop) {
        Model model = GLM.fit(shop.rows()).model();
        double last = Arrays.stream(shop.rows().numbers("date")).max().orElseThrow();
        double[] dates = IntStream.rangeClosed(1, HORIZON)
                .mapToDouble(ahead -> last + ahead)
                .toArray();
        Table future = shop.result()
                .add("date", NumberColumn.of(ColumnType.DATE, dates))
                .build();
        double[] means =
                model.predict(withCalendar(future), Predictions.Scale.RESPONSE).values();
        return future.with("forecast", NumberColumn.of(means));
    }

    Table withCalendar(Table table) {
        return table.derive("day", row -> row.number("date"))
                .deriveText(
                        "weekday",
                        row -> LocalDate.ofEpochDay((long) row.number("date"))
                                .getDayOfWeek()
                                .name());
    }
}
