package tessera.table;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;

/** What the tests of tables share. */
public final class TableChecks {
    private TableChecks() {}

    public static void onOneToSevenRanks(Consumer<Communicator> test) {
        for (int ranks = 1; ranks <= 7; ranks++) {
            Spmd.local(ranks, world -> {
                test.accept(world);
                return true;
            });
        }
    }

    /** Checks a table's {@link #lines} on 1 to 7 ranks. */
    static void onAnyRanks(List<String> expected, Function<Communicator, Table> make) {
        onOneToSevenRanks(world -> assertEquals(expected, lines(make.apply(world)), world.size() + " ranks"));
    }

    /** The names, and then each row. Collective. */
    static List<String> lines(Table table) {
        Table all = table.collect();
        var lines = new ArrayList<>(List.of(String.join(" ", all.names())));
        for (int row = 0; row < all.localRowCount(); row++) {
            int at = row;
            lines.add(all.columns().stream()
                    .map(column -> String.valueOf(column.text(at)))
                    .collect(Collectors.joining(" ")));
        }
        return lines;
    }

    static List<String> texts(Column column) {
        return IntStream.range(0, column.size()).mapToObj(column::text).toList();
    }

    public static void assertRefused(String expected, Runnable action) {
        String message = assertThrows(TesseraException.class, action::run).getMessage();
        assertTrue(message.contains(expected), message);
    }
}
