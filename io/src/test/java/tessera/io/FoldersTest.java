package tessera.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static tessera.io.binary.Formats.assertRefused;
import static tessera.io.binary.Formats.content;
import static tessera.io.binary.Formats.fixture;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.Spmd;
import tessera.grid.Grid;
import tessera.io.binary.Formats;
import tessera.table.Table;

/** Which folders are tables, and the columns in the names of their sub-folders. */
class FoldersTest {
    private static final List<String> ONE = List.of("number", "1");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "Delta Lake, _delta_log/00000000000000000000.json, year=2024",
        "Delta Lake, _delta_log/00000000000000000000.json, Xq",
        "Iceberg, metadata/00001-6f1c.metadata.json, data/year=2024",
        "Iceberg, metadata/v1.gz.metadata.json, data",
        "Hudi, .hoodie/hoodie.properties, 2024/01/31",
        "Paimon, snapshot/snapshot-1 manifest/manifest-list-0, bucket-0",
        "Structured Streaming, _spark_metadata/0, year=2024",
        "transactional Hive, _SUCCESS, year=2024/delta_0000002_0000002_0000",
        "has _temporary but no _SUCCESS, _temporary/0/task_1/part-1.parquet, year=2024"
    })
    void aManagedTableIsRefusedHoweverItIsReached(String phrase, String markers, String partition) throws IOException {
        Path part = table("lake/sales/" + partition + "/part-0.parquet");
        for (String marker : markers.split(" ", -1)) {
            text("lake/sales/" + marker, "{}");
        }
        Path links = Files.createDirectory(folder.resolve("links"));
        Path link = Files.createSymbolicLink(links.resolve("latest"), part.getParent());
        for (Path input : List.of(
                folder.resolve("lake/sales"),
                folder.resolve("lake"),
                folder.resolve("lake/**/*.parquet"),
                folder.resolve("lake/s*"),
                part.getParent(),
                part.resolveSibling("*.parquet"),
                Path.of("").toAbsolutePath().relativize(part.getParent()),
                link,
                links)) {
            assertRefused(world -> Tables.read(world, input), phrase);
            assertRefused(world -> Matrices.read(Grid.of(world), input), phrase);
        }
        assertEquals(ONE, content(part).get("x"));
        assertEquals(List.of(part), Tables.files(folder.resolve("lake/**/part-*.parquet")));
    }

    @ParameterizedTest
    @CsvSource({
        "DuckLake, ducklake-0197a1b2-c3d4-7e5f-8a9b-0c1d2e3f4a5b.parquet",
        "copy that has not finished, b.csv._COPYING_",
        "has _started_71 but no _committed_71, part-00000-tid-71-a-1-c000.csv"
    })
    void aFileCanShowThatItsFolderIsNoTable(String phrase, String name) throws IOException {
        text("a.csv", "x\n1\n");
        text("_started_71", "");
        text(name, "x\n2\n");
        assertRefused(world -> Tables.read(world, folder), phrase);
    }

    @Test
    void foldersThatOnlyLookManagedAreRead() throws IOException {
        text("_temporary/0/part-0.csv", "x\n1\n");
        table("plain/metadata/part-0.parquet");
        table("finished/part-00000-tid-71-a-1-c000.parquet");
        text("delta/exports/a.csv", "x\n1\n");
        table("delta/_checks/a.parquet");
        for (String marker : List.of("_SUCCESS", "_started_71", "_committed_71", "_temporary/0/stale.parquet")) {
            text("finished/" + marker, "");
        }
        text("delta/_delta_log/00000000000000000000.json", "{}");
        for (String input : List.of("plain", "finished", "delta/exports", "delta/_checks", "_temporary")) {
            assertEquals(ONE, content(folder.resolve(input)).get("x"), input);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "01 04 10, integer, 01 04 10",
        "00501 __HIVE_DEFAULT_PARTITION__ 75001, integer, 00501 <NA> 75001",
        "9007199254740993 -1, integer, 9007199254740993 -1",
        "-3 0 2024, number, -3 0 2024",
        "01 1, text, 01 1",
        "007 08, text, 007 08",
        "-01 -1, text, -01 -1",
        "18446744073709551616 1, text, 18446744073709551616 1",
        "0.5 2.0 1.0E-4, number, 0.5 2 1.0e-4",
        "1.50 2.25, number, 1.5 2.25",
        "1.9 1.10, text, 1.9 1.10",
        "1 1.0, text, 1 1.0",
        "01.5 2.5, text, 01.5 2.5",
        "0.12345678901234567891 1.0E999, text, 0.12345678901234567891 1.0E999",
        "12E3 1, text, 12E3 1",
        "true False, logical, TRUE FALSE",
        "2024-02-29 1969-12-31, date, 2024-02-29 1969-12-31",
        "2023-02-29 2024-01-01, text, 2023-02-29 2024-01-01",
        "5%E9 5%E8 e%CC%81, text, 5%E9 5%E8 é"
    })
    void partitionValuesAreTypedWithoutLoss(String values, String type, String expected) throws IOException {
        int index = 0;
        for (String value : values.split(" ", -1)) {
            text(index++ + "/key=" + value + "/part-0.csv", "x\n1\n");
        }
        for (int ranks : Formats.RANKS) {
            Spmd.local(ranks, world -> content(Tables.read(world, folder)).get("key"))
                    .forEach(seen -> assertEquals(type + " " + expected, String.join(" ", seen)));
        }
    }

    @Test
    void aMatrixInOnePartitionHasItsKeyToo() throws IOException {
        Files.copy(
                fixture("numpy/scalar.npy"),
                Files.createDirectory(folder.resolve("run=7")).resolve("a.npy"));
        assertArrayEquals(new double[][] {{2.5, 7}}, Formats.matrix(folder));
    }

    private Path text(String name, String content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }

    private Path table(String name) throws IOException {
        Path file = text(name, "");
        Spmd.local(1, world -> {
            Tables.write(Table.builder(world).numbers("x", 1).build(), file);
            return true;
        });
        return file;
    }
}
