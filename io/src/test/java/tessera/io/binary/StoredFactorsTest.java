package tessera.io.binary;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static tessera.io.binary.Formats.content;
import static tessera.io.binary.Formats.fixture;
import static tessera.io.binary.Formats.write;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.grid.Grid;
import tessera.io.Matrices;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.table.Categories;
import tessera.table.ColumnType;
import tessera.table.Table;
import tessera.table.TextColumn;

/** The levels of factors in Parquet and Arrow. {@link Formats#content} reads each file on 1, 2, 3 and 7 ranks. */
class StoredFactorsTest {
    private static final String DOSE =
            "dose | text levels none < low < double < high | low | none | <NA> | high | low\n";
    private static final String WORD = "word | text | z | y | z | z | x\n";
    private static final String SITE = "site | text levels b, -99, a | b | -99 | a | a | b\n";

    @TempDir
    Path folder;

    private static Map<String, List<String>> categories(String numberType, String integerType) {
        return SampleTables.columns(DOSE + SITE + WORD
                + "gears | " + integerType + " levels 10, 5, 4, 3, -99 | 5 | 3 | 10 | -99 | 3\n"
                + "rate | " + numberType + " levels 2, 0.5 | 0.5 | 2 | 0.5 | <NA> | 2");
    }

    @Test
    void arrowKeepsThePandasCategoriesOfEveryType() {
        assertEquals(categories("number", "integer"), content(fixture("pyarrow/factors.feather")));
    }

    @Test
    void parquetListsTheLevelsOfTextAndItsOwnDictionariesAreNoFactors() {
        assertEquals(SampleTables.columns(DOSE + SITE + WORD + """
                        gears | integer levels -99, 3, 5, 10 | 5 | 3 | 10 | -99 | 3
                        rate | number levels 0.5, 2 | 0.5 | 2 | 0.5 | <NA> | 2
                        """), content(fixture("pyarrow/factors.parquet")));
        assertEquals(SampleTables.columns(DOSE + WORD), content(fixture("pyarrow/factors-pandas.parquet")));
    }

    @Test
    void levelsThatNoDictionaryListsComeAsTheyAppearAndHaveNoRanking() {
        assertEquals(
                SampleTables.columns("dose | text levels low, none, high | low | none | <NA> | high | low\n" + WORD),
                content(fixture("pyarrow/factors-plain.parquet")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "arrows"})
    void dictionariesThatDifferAreUnited(String extension) {
        assertEquals(SampleTables.columns("""
                        site | text levels w, s, e, n | s | s | e | w
                        size | text levels small < medium < large | large | small | small | medium
                        """), content(fixture("pyarrow/factors-differ." + extension)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "arrow", "arrows"})
    void levelsAreWrittenWithOrWithoutRows(String extension) {
        Path file = folder.resolve("t." + extension);
        var expected = extension.equals("parquet") ? categories("text", "text") : categories("number", "integer");
        Function<Communicator, Table> source = world -> Tables.read(world, fixture("pyarrow/factors.feather"));
        for (int ranks : new int[] {1, 7}) {
            write(ranks, source, file);
            assertEquals(expected, content(file));
        }
        write(3, source.andThen(table -> table.filter(_ -> false)), file);
        expected.replaceAll((_, column) -> column.subList(0, 1));
        assertEquals(expected, content(file));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "arrow"})
    void theFilesOfAFolderAddTheirLevelsInOrder(String extension) {
        List<TextColumn> parts = List.of(
                TextColumn.of("m").withCategories(Categories.of("z", "m")),
                TextColumn.of().withCategories(Categories.of("unused", "z")),
                TextColumn.of("plain", "a"),
                TextColumn.of((String) null).withCategories(Categories.of()),
                TextColumn.of("a").withCategories(Categories.of("a", "m")));
        for (int k = 0; k < parts.size(); k++) {
            TextColumn part = parts.get(k);
            write(2, world -> Table.builder(world).add("g", part).deal(), folder.resolve(k + "." + extension));
        }
        assertEquals(
                SampleTables.columns("g | text levels z, m, unused, a, plain | m | plain | a | <NA> | a"),
                content(folder));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "arrow"})
    void manyLevelsSpanPagesAndBatches(String extension) {
        List<String> levels =
                IntStream.range(0, 70_000).mapToObj(k -> "level " + -k).toList();
        var categories = Categories.of(levels, true, ColumnType.TEXT);
        int[] codes = IntStream.range(0, 50_000).map(row -> row * 7 % 69_997).toArray();
        TextColumn column = TextColumn.ofCodes(codes.clone(), levels).withCategories(categories);
        Path file = folder.resolve("t." + extension);
        write(2, world -> Table.builder(world).add("g", column).deal(), file);
        Spmd.local(3, world -> {
            Table table = Tables.read(world, file).collect();
            assertEquals(categories, table.column("g").categories().orElseThrow());
            assertArrayEquals(codes, table.factor("g").codes());
            return true;
        });
    }

    @Test
    void aCodeForMissingValuesIsNoLevel() {
        ReadOptions options = ReadOptions.DEFAULTS
                .withColumns(List.of("dose", "site", "gears", "rate"))
                .withMissing(List.of("-99", "double", "0,50"));
        assertEquals(
                SampleTables.columns("""
                        dose | text levels none < low < high | low | none | <NA> | high | low
                        site | text levels b, a | b | <NA> | a | a | b
                        gears | integer levels 10, 5, 4, 3 | 5 | 3 | 10 | <NA> | 3
                        rate | number levels 2 | <NA> | 2 | <NA> | <NA> | 2
                        """),
                content(world -> Tables.read(world, fixture("pyarrow/factors.feather"), options)));
    }

    @Test
    void aFactorOfNumbersGivesAMatrixThoseNumbers() {
        Spmd.local(2, world -> {
            Table gears = Tables.read(world, fixture("pyarrow/factors.feather")).select("gears");
            assertArrayEquals(
                    new double[][] {{5}, {3}, {10}, {-99}, {3}},
                    Matrices.fromTable(Grid.of(world, 2, 1, 2), gears).toEjml().toArray2());
            return true;
        });
    }
}
