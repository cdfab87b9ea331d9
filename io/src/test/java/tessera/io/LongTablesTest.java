package tessera.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.io.binary.Formats;
import tessera.io.binary.SampleTables;
import tessera.table.Table;
import tessera.table.store.PieceSize;

/** Reading and writing in pieces gives what it gives in memory, errors included. */
class LongTablesTest {
    @TempDir
    Path folder;

    private static Object outcome(Communicator world, Path path, ReadOptions options, boolean whole) {
        try {
            Table table = Tables.read(world, path, options);
            assertEquals(whole, table.ranges().isWhole());
            Table all = table.collect();
            return List.of(
                    Formats.content(table),
                    IntStream.range(0, all.localRowCount()).mapToObj(all::place).toList());
        } catch (TesseraException e) {
            return e.getMessage();
        }
    }

    /** Returns whether the file could be read. */
    private static boolean compare(Path path, ReadOptions options, int pieceRows, int... rankCounts) {
        Object expected =
                Spmd.local(1, world -> outcome(world, path, options, true)).getFirst();
        for (int ranks : rankCounts) {
            Spmd.local(ranks, world -> PieceSize.forced(pieceRows, () -> outcome(world, path, options, false)))
                    .forEach(found -> assertEquals(expected, found, path + " on " + ranks));
        }
        return expected instanceof List;
    }

    /** Each case is the usual value, the one in a late row, and whether the file is read. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "1|2.5|true",
                "1|word|true",
                "1|9007199254740993|true",
                "501|007|true",
                "1.234|1,5|true",
                "NA|TRUE|true",
                "|2024-01-31|true",
                "2024-01-31|2024-01-31 10:00:00.123456789|true",
                "01/02/2024|13/02/2024|true",
                "01/02/2024|02/03/2024|false",
                "2024-01-31|2024-02-31|false",
                "10:00:00|25:00:00.000000001|true",
                "a|\"two\nlines\"|true",
                "1|-999|true",
                "1|1;2;3|false",
                "a|\"open|false"
            })
    void aLateRowDecidesTheTypeOfAllPieces(String given) throws IOException {
        String[] parts = given.split("\\|", -1);
        Path file = Files.writeString(
                folder.resolve("t.csv"),
                IntStream.range(0, 1200)
                        .mapToObj(i -> i + ";" + (i == 1190 ? parts[1] : parts[0]) + (i % 50 == 7 ? "\n\n" : "\n"))
                        .collect(Collectors.joining("", "i;v\n", "")));
        assertEquals(
                Boolean.parseBoolean(parts[2]),
                compare(file, ReadOptions.DEFAULTS.withMissing(List.of("-999")), 37, 1, 3));
    }

    @Test
    void foldersOfPlainAndPackedFilesKeepTheirKeysAndLines() throws IOException {
        for (int year = 2020; year < 2025; year++) {
            int rows = year % 3 * 4;
            Formats.write(
                    1,
                    world -> Table.builder(world)
                            .numbers(
                                    "x",
                                    IntStream.range(0, rows)
                                            .mapToDouble(i -> i * 1.7 % 1)
                                            .toArray())
                            .build(),
                    Files.createDirectories(folder.resolve("year=" + year))
                            .resolve(year % 2 == 0 ? "a.csv" : "a.csv.gz"));
        }
        assertTrue(compare(folder, ReadOptions.DEFAULTS, 3, 1, 2, 7));
        assertTrue(compare(folder, ReadOptions.DEFAULTS.withSkipLines("3").withText(List.of("x")), 3, 2));
    }

    @Test
    void everyFixtureOfOtherProgramsReadsAlike() throws IOException {
        try (Stream<Path> files = Files.walk(Formats.fixture(""))) {
            List<Path> tables = files.filter(
                            file -> file.toString().matches(".*\\.(parquet|arrows?|feather|npy|h5|nc)"))
                    .toList();
            assertTrue(tables.stream()
                            .filter(file -> compare(
                                    file, ReadOptions.DEFAULTS, file.toFile().length() < 5000 ? 2 : 700, 2))
                            .count()
                    > 20);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "csv.gz", "parquet", "arrow", "arrows", "npy", "mtx"})
    void everyFormatIsWrittenAndReadInPieces(String extension) {
        Function<Communicator, Table> sample = world -> extension.matches("npy|mtx")
                ? SampleTables.everyType(world).select("a.b c", "ok", "id")
                : SampleTables.everyType(world);
        Path whole = folder.resolve("whole." + extension);
        Path pieces = folder.resolve("pieces." + extension);
        Formats.write(1, sample, whole);
        for (int ranks : new int[] {2, 7}) {
            Formats.write(
                    ranks,
                    world -> PieceSize.forced(2, () -> sample.apply(world).leavingRoomFor(1)),
                    pieces);
            assertEquals(
                    Spmd.local(1, world -> Formats.content(Tables.read(world, whole))),
                    Spmd.local(1, world -> Formats.content(Tables.read(world, pieces))));
        }
        assertTrue(extension.equals("mtx") || compare(pieces, ReadOptions.DEFAULTS, 1, 1, 2, 7));
    }
}
