package tessera.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import tessera.comm.TesseraException;
import tessera.comm.text.TextTable;
import tessera.dmat.DdMatrix;
import tessera.dmat.Pca;
import tessera.glm.text.Digits;
import tessera.glm.text.JsonOutput;
import tessera.io.Matrices;
import tessera.io.OutputFile;
import tessera.table.Table;

/** Principal components as text, JSON, tables or a scree plot. Methods are collective unless they say otherwise. */
public final class PcaReport {
    /** How many components' loadings the text has room for. */
    public static final int SHOWN = 8;

    private static final int MOST_LISTED = 20;
    private static final int MOST_VARIABLES = 50;

    private final Pca pca;
    private final List<String> variables;
    private final long droppedRows;

    private PcaReport(Pca pca, long droppedRows) {
        this.pca = pca;
        this.droppedRows = droppedRows;
        variables = pca.variables().isEmpty() ? Matrices.defaultNames(pca.center().length) : pca.variables();
    }

    /** Throws if the data were constant, so that the components have no shares. Not collective. */
    public static PcaReport of(Pca pca) {
        if (pca.standardDeviations()[0] == 0) {
            throw new TesseraException("Every column is constant, so there are no components.");
        }
        return new PcaReport(pca, 0);
    }

    /** With the number of incomplete rows that were left out, for the JSON. Not collective. */
    public PcaReport withDroppedRows(long count) {
        return new PcaReport(pca, count);
    }

    /** A summary, with the loadings of the first {@link #SHOWN} components. */
    public String text() {
        return text(SHOWN, "variances() has all", "loadings() gives a table");
    }

    /**
     * A summary, with the loadings of up to {@code shown} components.
     *
     * @param moreVariances where the reader finds the variances that do not fit, as a clause
     * @param moreLoadings the same for the loadings
     */
    public String text(int shown, String moreVariances, String moreLoadings) {
        return "Principal components of " + title() + "\n\n" + varianceText(Math.max(shown, MOST_LISTED), moreVariances)
                + "\nLoadings:\n" + loadingsText(shown, moreLoadings);
    }

    /** Each component's share of the variance as an SVG image. Not collective. */
    public String screePlot() {
        return ScreePlot.of(pca, title());
    }

    /** Writes that image, which appears whole or not at all. */
    public void writeScreePlot(Path path) {
        OutputFile.writeOnRoot(
                pca.loadings().grid().world(),
                path,
                out -> out.write(screePlot().getBytes(UTF_8)));
    }

    /** A row for each component. */
    public Table variances() {
        return Table.builder(pca.loadings().grid().world())
                .text("component", names(pca.standardDeviations().length).toArray(String[]::new))
                .numbers("std_dev", pca.standardDeviations())
                .numbers("variance_share", pca.varianceShares())
                .numbers("cumulative_share", pca.cumulativeShares())
                .deal();
    }

    /** A row for each variable. */
    public Table loadings() {
        Table numbers = Matrices.toTable(pca.loadings());
        int first = (int) numbers.firstRow();
        Table.Builder table = Table.builder(numbers.communicator())
                .text(
                        "variable",
                        variables
                                .subList(first, first + numbers.localRowCount())
                                .toArray(String[]::new));
        numbers.names().forEach(name -> table.add(name, numbers.column(name)));
        return table.build();
    }

    /**
     * Writes one object at full precision to each rank's stream, and leaves it open. The loadings of wide data are as
     * large as the data, so they are gathered one component at a time.
     */
    public void writeJson(OutputStream out) throws IOException {
        JsonOutput.writeObject(out, json -> {
            json.writeNumberField("n", pca.scores().getNumRows());
            json.writeNumberField("dropped_rows", droppedRows);
            json.writeBooleanField("scaled", pca.isScaled());
            JsonOutput.writeStrings(json, "variables", variables);
            writeArray(json, "center", pca.center());
            writeArray(json, "scale", pca.scale());
            writeArray(json, "std_dev", pca.standardDeviations());
            writeArray(json, "variance_share", pca.varianceShares());
            writeArray(json, "cumulative_share", pca.cumulativeShares());
            json.writeObjectFieldStart("loadings");
            for (int j = 0; j < pca.loadings().getNumCols(); j++) {
                SimpleMatrix column = pca.loadings().getColumn(j).toEjml();
                writeArray(json, name(j), column.transpose().toArray2()[0]);
            }
            json.writeEndObject();
        });
    }

    private String title() {
        return Digits.count(pca.scores().getNumRows()) + " rows and " + Digits.count(variables.size())
                + (variables.size() == 1 ? " variable, " : " variables, ")
                + (pca.isScaled() ? "centred and scaled" : "centred, not scaled");
    }

    static String name(int component) {
        return "PC" + (component + 1);
    }

    static String percent(double share) {
        return Digits.fixed(100 * share, 2) + "%";
    }

    private String varianceText(int most, String more) {
        double[] deviations = pca.standardDeviations();
        int listed = Math.min(most, deviations.length);
        TextTable table = new TextTable(names(listed))
                .numbers("Std. dev.", Digits.column(Arrays.copyOf(deviations, listed)))
                .numbers("Variance", percents(pca.varianceShares(), listed))
                .numbers("Cumulative", percents(pca.cumulativeShares(), listed));
        return table
                + (listed < deviations.length ? "(" + listed + " of " + deviations.length + "; " + more + ")\n" : "");
    }

    private String loadingsText(int most, String more) {
        DdMatrix loadings = pca.loadings();
        int listed = Math.min(MOST_VARIABLES, variables.size());
        int shown = (int) Math.min(most, loadings.getNumCols());
        SimpleMatrix corner = loadings.extractMatrix(0, listed, 0, shown).toEjml();
        var table = new TextTable(variables.subList(0, listed));
        for (int j = 0; j < shown; j++) {
            double[] column = corner.getColumn(j).getDDRM().getData();
            table.numbers(
                    name(j),
                    Arrays.stream(column)
                            .mapToObj(x -> Digits.fixed(Math.abs(x) < 5e-5 ? 0 : x, 4))
                            .toList());
        }
        int all = pca.standardDeviations().length;
        return table
                + (listed < variables.size() || shown < all
                        ? "(" + listed + " of " + variables.size() + " variables, " + shown + " of " + all
                                + " components; " + more + ")\n"
                        : "");
    }

    private static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(PcaReport::name).toList();
    }

    private static List<String> percents(double[] shares, int count) {
        return Arrays.stream(shares, 0, count).mapToObj(PcaReport::percent).toList();
    }

    private static void writeArray(JsonGenerator json, String key, double[] values) throws IOException {
        json.writeFieldName(key);
        json.writeArray(values, 0, values.length);
    }
}
