package tessera.io.csv;

import static java.lang.Double.NaN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import tessera.comm.Spmd;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;
import tessera.io.Matrices;
import tessera.io.Tables;

/** What is written comes back: no row, column or file is lost on the way. */
class CsvRoundTripTest extends CsvFixture {
    @Test
    void aMatrixWithoutNamesKeepsItsShape() {
        List<double[][]> matrices = List.of(
                new double[][] {{0, 1}, {0.1, 0.9}},
                new double[][] {{0, 1, 2, 3}, {0.5, 0.5, 0.5, 0.5}},
                new double[][] {{2019, 2020}, {1, 2}},
                new double[][] {{NaN, 0, 1}, {5, 6, 7}},
                new double[][] {{NaN, NaN}, {1, 2}},
                new double[][] {{1, NaN}, {2, NaN}},
                new double[][] {{NaN}, {2}});
        Path path = folder.resolve("matrix.csv");
        for (int ranks : RANK_COUNTS) {
            Spmd.local(ranks, world -> {
                Grid grid = Grid.of(world);
                for (double[][] rows : matrices) {
                    Matrices.write(
                            DdMatrix.of(grid, rows.length, rows[0].length, (i, j) -> rows[(int) i][(int) j]), path);
                    DdMatrix read = Matrices.read(grid, path);
                    assertEquals(rows.length, read.getNumRows());
                    assertEquals(rows[0].length, read.getNumCols());
                    for (int j = 0; j < rows[0].length; j++) {
                        assertEquals(rows[0][j], read.get(0, j));
                    }
                }
                return true;
            });
        }
    }

    @Test
    void signsForMissingValuesCountInEveryFormat() {
        Path csv = file("x,town,zip\n-999.0,none,00501\n1,Oslo,99999\n");
        Path parquet = folder.resolve("data.parquet");
        Spmd.local(2, world -> {
            Tables.write(Tables.read(world, csv), parquet);
            return true;
        });
        for (Path path : List.of(csv, parquet)) {
            assertEquals(
                    "x:number|town:text|zip:integer\n?|?|00501\n1|Oslo|?",
                    outcome(path, DEFAULTS.withMissing(List.of("-999", "none", "99999"))));
        }
    }

    @Test
    void aFolderOrAPatternFindsEveryDataFile() {
        file("all/licence.csv", "n\n1\n".getBytes(UTF_8));
        file("all/more/b.csv", "n\n2\n".getBytes(UTF_8));
        file("all/LICENSE.txt", "Free to use.".getBytes(UTF_8));
        assertEquals("n:number\n1\n2", outcome(folder.resolve("all"), DEFAULTS));
        assertEquals("n:number\n1\n2", outcome(folder.resolve("all/**/*.csv"), DEFAULTS));
    }
}
