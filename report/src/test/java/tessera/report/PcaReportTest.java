package tessera.report;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import tessera.comm.Spmd;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;
import tessera.io.NumericColumns;
import tessera.io.Tables;
import tessera.table.Table;

/** The penguins' figures are those of R 4.2.2's prcomp on the four measurements, with our signs. */
class PcaReportTest {
    private static final Path PENGUINS = Path.of(System.getProperty("tessera.root"), "examples/data/penguins.csv");
    private static final double[] DEVIATIONS = {
        1.659444221386538, 0.878929322446284, 0.604347504679075, 0.329381565724501
    };
    private static final double[] SECOND_LOADINGS = {
        0.5970311434534517, 0.7977665718016561, 0.0022822009488118, 0.084362919706033
    };

    @TempDir
    Path folder;

    private static <T> T penguins(int ranks, Function<PcaReport, T> work) {
        return Spmd.local(ranks, world -> {
                    NumericColumns sizes = NumericColumns.except(Tables.read(world, PENGUINS), List.of("year"));
                    return work.apply(PcaReport.of(sizes.pca(true, 4)).withDroppedRows(sizes.droppedRows()));
                })
                .getFirst();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void agreesWithR(int ranks) {
        JsonNode json = penguins(
                ranks,
                report -> assertDoesNotThrow(() -> {
                    var out = new ByteArrayOutputStream();
                    report.writeJson(out);
                    return new ObjectMapper().readTree(out.toByteArray());
                }));
        assertEquals(342, json.get("n").asInt());
        assertEquals(2, json.get("dropped_rows").asInt());
        assertArrayEquals(DEVIATIONS, numbers(json.get("std_dev")), 1e-13);
        assertArrayEquals(SECOND_LOADINGS, numbers(json.at("/loadings/PC2")), 1e-13);

        Table loadings = penguins(ranks, report -> report.loadings().collect());
        assertEquals("body_mass_g", loadings.column("variable").text(3));
        assertArrayEquals(SECOND_LOADINGS, loadings.numbers("PC2"), 1e-13);
        assertArrayEquals(
                DEVIATIONS,
                penguins(ranks, report -> report.variances().collect()).numbers("std_dev"),
                1e-13);
    }

    @Test
    void printsASummary() {
        assertEquals("""
                Principal components of 342 rows and 4 variables, centred and scaled

                     Std. dev.  Variance  Cumulative
                PC1     1.6594    68.84%      68.84%
                PC2     0.8789    19.31%      88.16%
                PC3     0.6043     9.13%      97.29%
                PC4     0.3294     2.71%     100.00%

                Loadings:
                                       PC1     PC2      PC3      PC4
                bill_length_mm      0.4553  0.5970   0.6443  -0.1455
                bill_depth_mm      -0.4003  0.7978  -0.4184   0.1680
                flipper_length_mm   0.5760  0.0023  -0.2321   0.7838
                body_mass_g         0.5484  0.0844  -0.5966  -0.5799
                """, penguins(2, PcaReport::text));
    }

    @Test
    void aMatrixWithoutNamesIsReportedToo() {
        String text = Spmd.local(
                        2,
                        world -> PcaReport.of(DdMatrix.normal(Grid.of(world), 30, 25, 1)
                                        .pca())
                                .text())
                .getFirst();
        assertTrue(text.contains("\nV25 ") && text.contains("(20 of 25; variances() has all)"), text);
    }

    @Test
    void theScreePlotHasABarAsHighAsEachShare() throws Exception {
        Path plot = folder.resolve("scree.svg");
        penguins(2, report -> {
            report.writeScreePlot(plot);
            return plot;
        });
        NodeList shapes = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(plot.toFile())
                .getElementsByTagName("rect");
        double[] heights = IntStream.range(0, shapes.getLength())
                .mapToObj(k -> (Element) shapes.item(k))
                .filter(Element::hasChildNodes)
                .mapToDouble(bar -> Double.parseDouble(bar.getAttribute("height")))
                .toArray();
        double total = Arrays.stream(heights).sum();
        assertArrayEquals(
                Arrays.stream(DEVIATIONS).map(sd -> sd * sd / 4).toArray(),
                Arrays.stream(heights).map(height -> height / total).toArray(),
                1e-3);
    }

    private static double[] numbers(JsonNode array) {
        return array.valueStream().mapToDouble(JsonNode::asDouble).toArray();
    }
}
