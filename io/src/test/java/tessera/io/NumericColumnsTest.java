package tessera.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.table.Table;

class NumericColumnsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void resultsReturnToTheRowsThatWereComplete(int ranks) throws IOException {
        Path file = file("name,a,code,b,id\np,1,007,10,1\nq,,008,20,2\nr,3,009,30,3\ns,4,010,40,4\n");
        Table doubled = Spmd.local(ranks, world -> {
                    NumericColumns columns = NumericColumns.except(Tables.read(world, file), List.of("id"));
                    assertEquals(List.of("a", "b"), columns.matrix().colnames());
                    assertEquals(
                            List.of(
                                    "Left out, since they are not numeric: name, code.",
                                    "Rows dropped for missing values: 1 of 4; 'a' is missing in 1."),
                            columns.notes());
                    assertThrows(
                            TesseraException.class,
                            () -> columns.toTable(columns.matrix().crossprod(), List.of()));
                    return columns.toTable(columns.matrix().scale(2), List.of("name"))
                            .collect();
                })
                .getFirst();
        assertEquals("q", doubled.column("name").text(1));
        assertArrayEquals(
                new double[] {20, Double.NaN, 60, 80},
                doubled.numbers(doubled.names().getLast()));
    }

    @Test
    void badDataIsNamedOnEveryRank() throws IOException {
        assertRefused("a,b\n1,2\n2,Inf\n3,1\n", "'b' is infinite on line 3");
        assertRefused("a,b\nx,y\nz,y\n", "no column of numbers");
        assertRefused(
                "a,b\n1,\n2,\n3,4\n",
                "two complete rows. Rows dropped for missing values: 2 of 3; 'b' is missing in 2");
    }

    private void assertRefused(String csv, String phrase) throws IOException {
        Path file = file(csv);
        Spmd.local(
                        3,
                        world -> assertThrows(
                                TesseraException.class,
                                () -> NumericColumns.of(Tables.read(world, file))
                                        .pca(false, 1)))
                .forEach(error -> assertTrue(error.getMessage().contains(phrase), error::getMessage));
    }

    private Path file(String csv) throws IOException {
        return Files.writeString(folder.resolve("data.csv"), csv);
    }
}
