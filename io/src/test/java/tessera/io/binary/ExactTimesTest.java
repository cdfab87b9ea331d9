package tessera.io.binary;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.io.binary.Formats.content;
import static tessera.io.binary.Formats.fixture;
import static tessera.io.binary.Formats.write;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Spmd;
import tessera.io.Tables;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Table;

/** Times with more digits than a double has, out to the ends of a 64-bit count. */
class ExactTimesTest {
    private static final Map<String, List<String>> TIMES = SampleTables.columns("""
            at | date-time | 2023-11-14 22:13:20.123456789 | 1969-12-31 23:59:59.999999999 | <NA> | 2262-04-11 23:47:16.854775807 | 1677-09-21 00:12:43.145224193
            wait | time | 472222:13:20.123456789 | -00:00:00.000000001 | <NA> | 2562047:47:16.854775807 | -2562047:47:16.854775807
            lag | time | 00:00:00.000000001 | 00:00:00.000000002 | <NA> | 00:00:00.000000004 | 00:00:00.000000005
            clock | time | 23:59:59.999999999 | 00:00:00.000000001 | <NA> | 00:00:00 | 00:00:00.000001
            until | date-time | 9999-12-31 23:59:59.999999 | 1970-01-01 00:00:00.000001 | <NA> | 0001-01-01 00:00:00.000001 | 1970-01-01 00:00:00
            """);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "feather"})
    void everyDigitIsReadAndWritten(String extension) {
        Path source = fixture("pyarrow/times." + extension);
        assertEquals(TIMES, content(source));
        for (Path file : List.of(folder.resolve("t.parquet"), folder.resolve("t.arrow"))) {
            write(7, world -> Tables.read(world, source), file);
            assertEquals(TIMES, content(file));
            Table table = Spmd.local(1, world -> Tables.read(world, file)).getFirst();
            assertTrue(((NumberColumn) table.column("lag")).isDuration());
            assertTrue(!((NumberColumn) table.column("clock")).isDuration());
        }
    }

    @Test
    void everyDigitSurvivesCsv() {
        String[] names = {"at", "wait", "lag", "clock", "until"};
        Path csv = folder.resolve("t.csv");
        Path file = folder.resolve("t.parquet");
        write(3, world -> Tables.read(world, fixture("pyarrow/times.parquet")).select(names), csv);
        write(2, world -> Tables.read(world, csv), file);
        var back = content(file);
        List.of(names).forEach(name -> assertEquals(TIMES.get(name), back.get(name)));
    }

    @Test
    void sparksTimestampsKeepTheirNanoseconds() {
        assertEquals(
                TIMES.get("at").subList(0, 4),
                content(fixture("pyarrow/int96.parquet")).get("at"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "arrow"})
    void timesThatNoUnitHoldsAreWrittenAsText(String extension) {
        Path file = folder.resolve("t." + extension);
        var times =
                NumberColumn.ofTimes(ColumnType.DATE_TIME, new double[] {1.7e9, 253_402_300_799.0}, new int[] {1, 0});
        write(2, world -> Table.builder(world).add("at", times).deal(), file);
        assertEquals(
                SampleTables.columns("at | text | 2023-11-14 22:13:20.000000001 | 9999-12-31 23:59:59"), content(file));
    }
}
