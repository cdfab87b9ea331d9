package tessera.glm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.dmat.local.Tile;
import tessera.glm.design.Encoding;
import tessera.glm.family.Family;
import tessera.glm.family.Link;
import tessera.glm.formula.Formula;
import tessera.glm.information.CoefficientMatrix;

/**
 * The stored form of a {@link Model}: these components are its JSON keys, in snake case.
 *
 * @param columns the columns with which to expand the formula
 * @param covarianceRoot the rows of L, where L Lᵀ is the covariance; none if the fit had no standard errors
 * @param nullVectors the dependencies among the design's columns, which a row must keep to be predictable
 */
record ModelJson(
        String format,
        int version,
        String formula,
        String family,
        String link,
        List<String> columns,
        List<String> textColumns,
        Map<String, String> timeColumns,
        Map<String, List<String>> levels,
        Map<String, List<Double>> constants,
        List<Entry> coefficients,
        List<double[]> covarianceRoot,
        List<double[]> nullVectors) {

    private static final String FORMAT = "tessera-glm";
    private static final int VERSION = 1;

    private static final ObjectMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL, Nulls.FAIL))
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    record Entry(String term, double estimate) {}

    static ModelJson of(Model model) {
        Encoding encoding = model.encoding;
        List<String> names = encoding.names();
        // The p² numbers of a wide model stay where they are.
        Tile root = model.covarianceRoot.holders().isEmpty() ? model.covarianceRoot.toTile() : Tile.zeros(0, 0);
        return new ModelJson(
                FORMAT,
                VERSION,
                model.formula,
                model.family.name(),
                model.family.link().toString(),
                encoding.terms().mentioned(),
                encoding.textColumns(),
                encoding.timeColumns(),
                encoding.levels(),
                encoding.constants(),
                IntStream.range(0, names.size())
                        .mapToObj(j -> new Entry(names.get(j), model.coefficients[j]))
                        .toList(),
                IntStream.range(0, Double.isFinite(root.fold(0, Double::sum)) ? root.rows() : 0)
                        .mapToObj(j -> root.row(j).toArray())
                        .toList(),
                model.nullVectors);
    }

    Model toModel() {
        var encoding =
                new Encoding(Formula.parse(formula).expand(columns), levels, constants, textColumns, timeColumns);
        int p = coefficients.size();
        require(
                levels.values().stream().allMatch(some -> Set.copyOf(some).size() == Math.max(2, some.size())),
                "levels");
        require(encoding.terms().predictorColumns().containsAll(textColumns), "text_columns");
        require(constants.values().stream().flatMap(List::stream).allMatch(Double::isFinite), "constants");
        double width =
                Arrays.stream(encoding.widths()).sum() + (encoding.terms().intercept() ? 1 : 0);
        double[] estimates = coefficients.stream().mapToDouble(Entry::estimate).toArray();
        require(
                width == p
                        && encoding.names()
                                .equals(coefficients.stream().map(Entry::term).toList())
                        && areFinite(List.of(estimates), p),
                "coefficients");
        require(areFinite(nullVectors, p), "null_vectors");

        Tile root = Tile.zeros(p, 1).fill(Double.NaN);
        if (!covarianceRoot.isEmpty()) {
            int rank = covarianceRoot.getFirst().length;
            require(covarianceRoot.size() == p && areFinite(covarianceRoot, rank), "covariance_root");
            root = Tile.zeros(p, rank);
            for (int j = 0; j < p; j++) {
                root.row(j).copyFrom(Tile.column(covarianceRoot.get(j)).t());
            }
        }
        return new Model(
                formula,
                Family.named(family).withLink(Link.named(link)),
                encoding,
                estimates,
                CoefficientMatrix.replicated(root),
                nullVectors);
    }

    private static boolean areFinite(List<double[]> rows, int length) {
        return rows.stream()
                .allMatch(row -> row.length == length && Arrays.stream(row).allMatch(Double::isFinite));
    }

    private static void require(boolean sound, String key) {
        if (!sound) {
            throw damaged(key);
        }
    }

    private static TesseraException damaged(String key) {
        return new TesseraException(
                "The saved model is damaged: its \"" + key + "\" is missing or does not fit the rest.");
    }

    /** On one line. */
    String toLine() {
        try {
            return JSON.writeValueAsString(this);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ModelJson fromJson(JsonNode json) {
        if (!json.path("format").asText().equals(FORMAT)) {
            throw new TesseraException(
                    "This JSON is not a saved model.", Remedy.of(GlmOption.SAVE).when("To make one when fitting"));
        }
        if (json.path("version").asInt() != VERSION) {
            throw new TesseraException("The saved model has version " + json.path("version")
                    + ", and this Tessera reads version " + VERSION + ".");
        }
        try {
            return JSON.treeToValue(json, ModelJson.class);
        } catch (JsonProcessingException e) {
            throw damaged(
                    e instanceof JsonMappingException mapping
                                    && !mapping.getPath().isEmpty()
                            ? mapping.getPath().getFirst().getFieldName()
                            : "content");
        }
    }

    static JsonNode parse(String text) {
        try {
            return parse(new ByteArrayInputStream(text.getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JsonNode parse(InputStream in) throws IOException {
        try {
            return JSON.readTree(in);
        } catch (JsonProcessingException e) {
            String place =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            throw new TesseraException("This is not a saved model: it is not valid JSON" + place + ".", e);
        }
    }

    void write(OutputStream out) throws IOException {
        JSON.writerWithDefaultPrettyPrinter().writeValue(out, this);
        out.write('\n');
    }
}
