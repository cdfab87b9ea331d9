package tessera.io;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.Spmd;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.RowZones;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.store.PieceSize;

/** Date-times keep the zones that they were recorded in, and stay instants in UTC. */
class TimeZonesTest {
    @TempDir
    Path folder;

    /** Each row's text and zone, after a shuffle by the column k. They must be the same in memory and on disk. */
    private static List<String> read(Path file, int ranks) {
        return Spmd.local(ranks, world -> {
                    Supplier<List<String>> rows = () -> {
                        var times = (NumberColumn) Tables.read(world, file)
                                .partitionBy("k")
                                .table()
                                .collect()
                                .column("t");
                        return IntStream.range(0, times.size())
                                .mapToObj(row ->
                                        times.text(row) + " " + times.zones().get(row))
                                .toList();
                    };
                    assertEquals(rows.get(), PieceSize.forced(1, rows));
                    return rows.get();
                })
                .getFirst();
    }

    @Test
    void csvKeepsEachRowsOffset() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), """
                k,t
                5,2024-01-01T00:00+01:00
                4,2024-07-01 00:00-0330
                3,
                2,2024-01-01T00:00Z
                1,2024-01-01T00:00+19
                """);
        for (int ranks : new int[] {1, 3, 7}) {
            assertEquals(
                    List.of(
                            "2023-12-31 05:00:00 Z",
                            "2024-01-01 00:00:00 Z",
                            "null Z",
                            "2024-07-01 03:30:00 -03:30",
                            "2023-12-31 23:00:00 +01:00"),
                    read(file, ranks));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "parquet, Europe/Paris, Europe/Paris, 1970-01-01 00:00:00 Europe/Paris",
        "arrow, Europe/Paris, Europe/Paris, 1970-01-01 00:00:00 Europe/Paris",
        "arrow, +01:00, +02:00, 1970-01-01 00:00:00 Z",
        "csv, -05:00, +02:00, 1970-01-01 00:00:00 -05:00"
    })
    void aFileKeepsWhatItsFormatCanHold(String extension, String first, String second, String expected) {
        Path file = folder.resolve("out." + extension);
        var times = NumberColumn.of(ColumnType.DATE_TIME, new double[2])
                .inZones(new RowZones(TextColumn.of(first, second), true));
        Spmd.local(3, world -> {
            Tables.write(
                    Table.builder(world)
                            .numbers("k", new double[] {1, 2})
                            .add("t", times)
                            .deal(),
                    file);
            return file;
        });
        assertEquals(expected, read(file, 3).getFirst());
    }
}
