package tessera.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import tessera.comm.text.TextTable;
import tessera.dmat.DdMatrix;
import tessera.dmat.Pca;
import tessera.glm.text.Digits;
import tessera.io.Matrices;
import tessera.table.Table;

/** Principal components as text, JSON or tables. The public methods that make these are collective. */
public record Components(Pca pca, List<String> variables, long rows, long droppedRows, boolean scaled) {
    /** How many components' loadings the text has room for. */
    public static final int SHOWN = 8;

    private static final int MOST_LISTED = 20;
    private static final int MOST_VARIABLES = 50;

    /** A summary, with the loadings of up to {@code shown} components. */
    public String text(int shown) {
        return "Principal components of " + title() + "\n\n" + varianceText(Math.max(shown, MOST_LISTED))
                + "\nLoadings:\n" + loadingsText(shown);
    }

    /** A row for each component. */
    public Table variances() {
        return Table.builder(pca.loadings().grid().world())
                .text("component", names(pca.standardDeviations().length).toArray(String[]::new))
                .numbers("std_dev", pca.standardDeviations())
                .numbers("variance_share", pca.varianceShares())
                .numbers("cumulative_share", cumulativeShares())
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

    /** One object at full precision. The loadings of wide data are as large as it is, so they come a component at a time. */
    public void writeJson(OutputStream out) throws IOException {
        try (JsonGenerator json = FindingsJson.generator(out)) {
            json.writeStartObject();
            json.writeNumberField("n", rows);
            json.writeNumberField("dropped_rows", droppedRows);
            json.writeBooleanField("scaled", scaled);
            json.writeFieldName("variables");
            json.writeArray(variables.toArray(String[]::new), 0, variables.size());
            writeArray(json, "center", pca.center());
            writeArray(json, "scale", pca.scale());
            writeArray(json, "std_dev", pca.standardDeviations());
            writeArray(json, "variance_share", pca.varianceShares());
            writeArray(json, "cumulative_share", cumulativeShares());
            json.writeObjectFieldStart("loadings");
            for (int j = 0; j < pca.loadings().getNumCols(); j++) {
                SimpleMatrix column = pca.loadings().getColumn(j).toEjml();
                writeArray(json, name(j), column.transpose().toArray2()[0]);
            }
            json.writeEndObject();
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    String title() {
        return Digits.count(rows) + " rows and " + Digits.count(variables.size())
                + (variables.size() == 1 ? " variable, " : " variables, ")
                + (scaled ? "centred and scaled" : "centred, not scaled");
    }

    double[] cumulativeShares() {
        double[] sums = pca.varianceShares();
        for (int j = 1; j < sums.length; j++) {
            sums[j] = Math.min(1, sums[j - 1] + sums[j]);
        }
        return sums;
    }

    static String name(int component) {
        return "PC" + (component + 1);
    }

    static String percent(double share) {
        return Digits.fixed(100 * share, 2) + "%";
    }

    private String varianceText(int most) {
        double[] deviations = pca.standardDeviations();
        int listed = Math.min(most, deviations.length);
        TextTable table = new TextTable(names(listed))
                .numbers("Std. dev.", Digits.column(Arrays.copyOf(deviations, listed)))
                .numbers("Variance", percents(pca.varianceShares(), listed))
                .numbers("Cumulative", percents(cumulativeShares(), listed));
        return table
                + (listed < deviations.length
                        ? "(" + listed + " of " + deviations.length + "; --format csv has all)\n"
                        : "");
    }

    private String loadingsText(int most) {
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
                                + " components; --loadings FILE writes a table)\n"
                        : "");
    }

    private static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(Components::name).toList();
    }

    private static List<String> percents(double[] shares, int count) {
        return Arrays.stream(shares, 0, count).mapToObj(Components::percent).toList();
    }

    private static void writeArray(JsonGenerator json, String key, double[] values) throws IOException {
        json.writeFieldName(key);
        json.writeArray(values, 0, values.length);
    }
}
