package tessera.io.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.io.binary.Formats.assertRefused;
import static tessera.io.binary.Formats.matrix;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.grid.Grid;
import tessera.io.Matrices;
import tessera.io.binary.Formats;

class MarketTest {
    private static final String GENERAL = "coordinate real general\n2 3 3\n1 1 1.5\n2 3 -2e3\n1 2 .25\n";
    private static final double[][] GENERAL_VALUES = {{1.5, .25, 0}, {0, 0, -2000}};

    @TempDir
    Path folder;

    @Test
    void readsEveryForm() {
        double[][] symmetric = {{1, 2, 3}, {2, 4, 5}, {3, 5, 6}};
        double[][] skew = {{0, -1, -2}, {1, 0, -3}, {2, 3, 0}};
        assertReads(GENERAL_VALUES, GENERAL);
        assertReads(new double[][] {{1, 3, 5}, {2, 4, 6}}, "array integer general\n2 3\n1\n2\n3\n4\n5\n6\n");
        assertReads(symmetric, "array real symmetric\n3 3\n1\n2\n3\n4\n5\n6\n");
        assertReads(skew, "array real skew-symmetric\n3 3\n1\n2\n3\n");
        assertReads(symmetric, "coordinate integer symmetric\n3 3 6\n1 1 1\n2 1 2\n3 1 3\n2 2 4\n3 2 5\n3 3 6\n");
        assertReads(symmetric, "coordinate real hermitian\n3 3 6\n1 1 1\n1 2 2\n1 3 3\n2 2 4\n2 3 5\n3 3 6\n");
        assertReads(skew, "coordinate real skew-symmetric\n3 3 3\n2 1 1\n3 1 2\n3 2 3\n");
        assertReads(new double[][] {{0, 1}, {1, 1}}, "coordinate pattern symmetric\n2 2 3\n2 1\n2 2\n2 2\n");
        assertReads(new double[][] {{0, 0}}, "coordinate real general\n1 2 0");
        assertReads(new double[0][], "array real general\n0 0\n");
    }

    @Test
    void readsFilesAsTheyAreSaved() throws IOException {
        String text = "%%MatrixMarket matrix " + GENERAL;
        for (String variant : List.of(
                text.replace("\n", "\r\n"),
                text.replace("\n", "\r"),
                text.replace("\n", " \n\n% größe\n  "),
                text.replace(' ', '\t').strip(),
                text.replace(" matrix", "\u00A0matrix"),
                "\uFEFF" + text.replace("real general", "REAL General").replace("e3", "D+03"))) {
            assertArrayEquals(GENERAL_VALUES, matrix(Files.writeString(folder.resolve("A.MTX"), variant)), variant);
        }
        try (var out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("a.mtx.gz")))) {
            out.write(text.getBytes(UTF_8));
        }
        assertArrayEquals(GENERAL_VALUES, matrix(folder.resolve("a.mtx.gz")));
        assertReads(
                new double[][] {{Double.NaN, -0.0}, {Double.NEGATIVE_INFINITY, 4}},
                "array real general\n2 2\nnan\n-inf\n-0 % a note\n+4.\n");
        assertReads(new double[][] {{1, 2, 3}}, "array real general\n1 3\n1 2 3\n");
    }

    @Test
    void addsRepeatedEntriesInTheFilesOrder() {
        assertReads(
                new double[][] {{0, 0}, {0, 0.1 + 1e16 - 1e16 + 0.2}},
                "coordinate real general\n2 2 4\n2 2 0.1\n2 2 1e16\n2 2 -1e16\n2 2 0.2\n");
    }

    @Test
    void namesTheFaultAndItsLine() {
        assertFault(GENERAL.replace("2 3 -2e3", "3 3 1"), "line 4 has the row '3'", "1 to 2");
        assertFault(GENERAL.replace("1 2 .25", "1 0 1").replace("\n", "\r\n"), "line 5 has the column '0'");
        assertFault(GENERAL.replace(".25", "0,25"), "line 5 has '0,25'");
        assertFault(GENERAL.replace(".25", "1d"), "line 5 has '1d'");
        assertFault(GENERAL.replace(" .25", ""), "line 5", "has less");
        assertFault(GENERAL.replace(".25", "1 2"), "line 5", "has more");
        assertFault(GENERAL.replace("1 2 .25\n", ""), "announces 3 entries", "lists only 2");
        assertFault(GENERAL + "2 2 2\n", "line 6 goes on after the 3 entries");
        assertFault(GENERAL.replace("real", "complex"), "complex");
        assertFault(GENERAL.replace("general", "symmetric"), "2 x 3, not square");
        assertFault(GENERAL.replace("2 3 3", "2 3"), "line 2 should give");
        assertFault("coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n", "line 4 is above", "line 3 below");
        assertFault("coordinate real skew-symmetric\n2 2 1\n2 2 5\n", "line 3 is on the diagonal");
        assertFault("coordinate real general\n", "ends before");
        assertFault("array real general\n2 2\n1 2\n3 4\n", "line 3 holds several values");
        assertFault("sparse\n", "should start with");
    }

    @Test
    void refusesAbsurdSizesAtOnce() {
        assertFault("array real general\n1000000 1000000\n1\n", "1,000,000,000,000 entries", "cut short");
        assertFault("coordinate real general\n900000000 900000000 1\n1 1 1\n", "900000000 x 900000000", "GiB");
        assertFault("array real general\n999999999999 999999999999\n", "no file can");
        assertFault("array real general\n1 1\n" + "1".repeat(3 << 20), "longer than the limit");
    }

    @Test
    void stacksAFolderAsATable() {
        file("array real general\n2 2\n1\n2\n3\n4\n");
        Formats.write(folder.resolve("b.mtx"), "%%MatrixMarket matrix array real general\n1 2\n5\n6\n".getBytes(UTF_8));
        assertEquals(
                Map.of("V1", List.of("number", "1", "2", "5"), "V2", List.of("number", "3", "4", "6")),
                Formats.content(folder));
    }

    @Test
    void survivesMutations() throws IOException {
        Path mutant = folder.resolve("mutant.mtx");
        for (String text :
                List.of(GENERAL + "% end\n".repeat(3), "array real symmetric\n5 5\n" + "-1.5e2\n".repeat(15))) {
            int refused = Formats.fuzz(file(text), mutant, 400, world -> Matrices.read(Grid.of(world), mutant));
            assertTrue(refused > 100 && refused < 400, () -> refused + " refused");
        }
    }

    private Path file(String afterBanner) {
        return Formats.write(folder.resolve("a.mtx"), ("%%MatrixMarket matrix " + afterBanner).getBytes(UTF_8));
    }

    private void assertReads(double[][] expected, String text) {
        assertArrayEquals(expected, matrix(file(text)), text);
    }

    private void assertFault(String text, String... phrases) {
        Path file = file(text);
        assertRefused(world -> Matrices.read(Grid.of(world), file), phrases);
    }
}
