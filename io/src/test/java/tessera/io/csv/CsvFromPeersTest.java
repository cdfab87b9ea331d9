package tessera.io.csv;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.net.URISyntaxException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that R 4.2, data.table, pandas 1.5 and NumPy wrote by the scripts beside them, and one from Spark 4.3. */
class CsvFromPeersTest extends CsvFixture {
    private static String read(String name) throws URISyntaxException {
        return outcome(Path.of(CsvFromPeersTest.class.getResource(name).toURI()), DEFAULTS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "r-write-csv.csv",
                "r-write-csv2.csv",
                "r-write-table.csv",
                "r-fwrite.csv",
                "spark-default.csv",
                "pandas-default.csv",
                "pandas-semicolons.csv.gz"
            })
    void tablesHaveTheRightValues(String name) throws URISyntaxException {
        assertEquals("""
                x:number|n:number|ok:logical|town:text|day:date|at:date-time
                1.234|1|TRUE|Zürich|2024-02-29|2024-02-29 12:00:01
                -0.5|?|FALSE|say "hi", then; go|?|1970-01-01 00:00:00
                ?|100000|?|?|1969-12-31|?
                1.0e-20|4|TRUE|two
                lines|2000-01-01|1999-12-31 23:59:59""", read(name));
    }

    @Test
    void aMatrixHasTheRightValues() throws URISyntaxException {
        assertEquals("V1:number|V2:number\n0.1|-2\n?|Inf", read("numpy-savetxt.csv"));
    }
}
