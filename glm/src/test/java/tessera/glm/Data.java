package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.table.Column;
import tessera.table.NumberColumn;
import tessera.table.Table;
import tessera.table.TextColumn;

/** Whole columns, to be dealt to any number of ranks. */
final class Data {
    final int rows;
    private final Map<String, Column> columns = new LinkedHashMap<>();

    Data(int rows) {
        this.rows = rows;
    }

    Data numbers(String name, IntToDoubleFunction value) {
        return numbers(name, IntStream.range(0, rows).mapToDouble(value).toArray());
    }

    Data numbers(String name, double... values) {
        columns.put(name, NumberColumn.of(values));
        return this;
    }

    Data text(String name, IntFunction<String> value) {
        columns.put(name, TextColumn.of(IntStream.range(0, rows).mapToObj(value).toArray(String[]::new)));
        return this;
    }

    double get(String name, int row) {
        return ((NumberColumn) columns.get(name)).values()[row];
    }

    Table on(Communicator world) {
        Table.Builder table = Table.builder(world);
        columns.forEach(table::add);
        return table.deal();
    }

    /** Rank 0's result. */
    <T> T with(int ranks, Function<Table, T> work) {
        return Spmd.local(ranks, world -> work.apply(on(world))).getFirst();
    }

    Summary fit(int ranks, Glm glm) {
        return with(ranks, table -> glm.fit(table).summary());
    }

    static void assertSameFit(Summary expected, Summary actual, double tolerance) {
        assertEquals(expected.status(), actual.status());
        assertEquals(expected.coefficients().size(), actual.coefficients().size());
        assertEquals(expected.deviance(), actual.deviance(), tolerance * expected.deviance());
        for (int j = 0; j < expected.coefficients().size(); j++) {
            Coefficient a = expected.coefficients().get(j);
            Coefficient b = actual.coefficients().get(j);
            double allowed = Double.isNaN(a.stdError()) ? 0 : tolerance * a.stdError();
            assertEquals(a.estimate(), b.estimate(), allowed, a.term());
            assertEquals(a.stdError(), b.stdError(), allowed, a.term());
        }
    }
}
