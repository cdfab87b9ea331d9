package tessera.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tessera.comm.schedule.RandomStreams;
import tessera.table.text.Excerpt;

/** The rows that share one key, all on this rank. */
public final class Group {
    private final Table rows;
    private final List<String> keyNames;
    private final long seed;
    private @Nullable RandomGenerator random;

    Group(Table rows, List<String> keyNames, long seed) {
        this.rows = rows;
        this.keyNames = keyNames;
        this.seed = seed;
    }

    /** The rows in their original order, as a table on this rank alone, where BLAS uses one thread. */
    public Table rows() {
        return rows;
    }

    /** The value of each key column as text, or null where it is missing. */
    public List<@Nullable String> key() {
        List<@Nullable String> values = new ArrayList<>();
        for (String name : keyNames) {
            String text = rows.column(name).text(0);
            boolean minusZero = rows.column(name).type() == ColumnType.NUMBER && "-0.0".equals(text);
            values.add(minusZero ? "0" : text);
        }
        return Collections.unmodifiableList(values);
    }

    /** A stream that depends only on the key and on the seed of {@link Groups#withSeed}. */
    public RandomGenerator random() {
        if (random == null) {
            var name = new StringBuilder("group");
            for (String value : key()) {
                name.append(value == null ? " -" : " " + value.length() + ":" + value);
            }
            random = RandomStreams.of(seed, name.toString());
        }
        return random;
    }

    /** Starts the table that a function returns for this group. */
    public Table.Builder result() {
        return Table.builder(rows.communicator());
    }

    /** The key in words, such as {@code region=east, shop=17}. */
    @Override
    public String toString() {
        return describe(rows, keyNames, 0);
    }

    static String describe(Table table, List<String> keyNames, int row) {
        return keyNames.stream()
                .map(name -> {
                    String value = table.column(name).text(row);
                    return name + "=" + (value == null ? "(missing)" : Excerpt.of(value));
                })
                .collect(Collectors.joining(", "));
    }
}
