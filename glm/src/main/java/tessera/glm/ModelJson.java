package tessera.glm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonView;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.dmat.local.Tile;
import tessera.glm.design.Contrast;
import tessera.glm.design.Encoding;
import tessera.glm.design.FormulaVersion;
import tessera.glm.family.Family;
import tessera.glm.family.Link;
import tessera.glm.formula.Formula;
import tessera.glm.formula.Role;
import tessera.glm.information.CoefficientMatrix;
import tessera.glm.information.SparseVector;
import tessera.glm.limit.Limit;

/**
 * The stored form of a {@link Model}: these components are its JSON keys, in snake case. A model is written in version 1,
 * which every release reads, unless it is separated, lacks its covariance, has many null vectors, or has a later family or formula.
 *
 * @param family with any power or variance, as {@link Family#call} gives it
 * @param theta that of a negative binomial, and otherwise 0, which is not written
 * @param penalized whether the fit had a penalty, and so has no covariance; written only if so
 * @param columns the columns with which to expand the formula
 * @param covarianceRoot the rows of L, where L Lᵀ is the covariance; none if the fit had no standard errors, or if omitted
 * @param nullVectors the dependencies among the design's columns, which a row must keep to be predictable
 * @param sparseNullVectors the same in version 2
 * @param contrasts as in {@link Encoding}, and likewise {@code codes}; both may be left out
 * @param limit that of a separated fit; its lists are empty for any other
 */
record ModelJson(
        String format,
        int version,
        String formula,
        String family,
        String link,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) double theta,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean penalized,
        List<String> columns,
        List<String> textColumns,
        Map<String, String> timeColumns,
        Map<String, List<String>> levels,
        Map<String, List<Double>> constants,
        List<Entry> coefficients,
        List<double[]> covarianceRoot,
        @JsonView(Version1.class) List<double[]> nullVectors,
        @JsonView(Version2.class) List<Sparse> sparseNullVectors,
        @JsonView(Version2.class) boolean covarianceOmitted,

        @JsonView(Version2.class) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, String> contrasts,

        @JsonView(Version2.class) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, List<String>> codes,

        @JsonView(Version2.class) StoredLimit limit,

        @JsonView(Version2.class) @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonSetter(nulls = Nulls.SET) @Nullable
        AbsorbedEffects absorbed,

        @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonSetter(nulls = Nulls.SET) @Nullable
        SavedResponse response) {

    private static final String FORMAT = "tessera-glm";
    private static final int LATEST_VERSION = 2;

    /** Up to this many numbers, null vectors are not worth a new version. */
    private static final int MOST_DENSE_ENTRIES = 10_000;

    private static final ObjectMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL, Nulls.FAIL))
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private static final JsonNode NO_LIMIT =
            parse("{\"directions\": [], \"rounding\": [], \"rays\": [], \"stages\": []}");

    record Entry(String term, double estimate) {}

    /** Marks the keys that only this version has. */
    interface Version1 {}

    interface Version2 {}

    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    record Sparse(int[] indices, double[] values) {
        static Sparse of(SparseVector vector) {
            return new Sparse(vector.indices(), vector.values());
        }

        static List<Sparse> of(List<SparseVector> vectors) {
            return vectors.stream().map(Sparse::of).toList();
        }

        static List<SparseVector> toVectors(List<Sparse> stored, int length, String key) {
            return stored.stream().map(vector -> vector.toVector(length, key)).toList();
        }

        SparseVector toVector(int length, String key) {
            require(fits(length), key);
            return new SparseVector(indices, values);
        }

        private boolean fits(int length) {
            return indices.length > 0
                    && areFinite(List.of(values), indices.length)
                    && IntStream.range(0, indices.length)
                            .allMatch(k -> indices[k] > (k == 0 ? -1 : indices[k - 1]) && indices[k] < length);
        }
    }

    record StoredStage(Sparse direction, double rounding, double margin) {
        static StoredStage of(Limit.Stage stage) {
            return new StoredStage(Sparse.of(stage.direction()), stage.rounding(), stage.margin());
        }

        Limit.Stage toStage(int columns) {
            require(rounding >= 0 && margin >= 0 && Double.isFinite(rounding + margin), "limit");
            return new Limit.Stage(direction.toVector(columns, "limit"), rounding, margin);
        }
    }

    /** The parts of a {@link Limit}. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    record StoredLimit(List<Sparse> directions, double[] rounding, List<Sparse> rays, List<StoredStage> stages) {
        static StoredLimit of(Limit limit) {
            return new StoredLimit(
                    Sparse.of(limit.directions()),
                    limit.rounding(),
                    Sparse.of(limit.rays()),
                    limit.stages().stream().map(StoredStage::of).toList());
        }

        Limit toLimit(int columns) {
            require(areFinite(List.of(rounding), directions.size()), "limit");
            return new Limit(
                    Sparse.toVectors(directions, columns, "limit"),
                    rounding,
                    Sparse.toVectors(rays, directions.size(), "limit"),
                    stages.stream().map(stage -> stage.toStage(columns)).toList());
        }
    }

    static ModelJson of(Model model) {
        Encoding encoding = model.encoding;
        Family family = model.family;
        List<String> names = labels(encoding, family);
        ModelCovariance covariance = model.covariance;
        boolean isPlain = covariance.isSaved()
                && FormulaVersion.isFirst(encoding)
                && !(family.isTweedie() || family.variance().isPresent() || family.isCategorical())
                && model.limit.directions().isEmpty()
                && (long) names.size() * model.nullVectors.size() <= MOST_DENSE_ENTRIES;
        return new ModelJson(
                FORMAT,
                isPlain ? 1 : 2,
                model.formula,
                family.call(),
                family.link().toString(),
                Double.isFinite(family.theta()) ? family.theta() : 0,
                covariance.equals(ModelCovariance.PENALIZED),
                encoding.terms().mentioned(),
                encoding.textColumns(),
                encoding.timeColumns(),
                encoding.levels(),
                encoding.constants(),
                IntStream.range(0, names.size())
                        .mapToObj(j -> new Entry(names.get(j), model.coefficients[j]))
                        .toList(),
                covariance.isSaved() && covariance.exists()
                        ? rowsOf(covariance.root().orElseThrow().toTile())
                        : List.of(),
                model.nullVectors.stream()
                        .filter(_ -> isPlain)
                        .map(vector -> vector.toDense(names.size()))
                        .toList(),
                Sparse.of(isPlain ? List.of() : model.nullVectors),
                !covariance.isSaved(),
                encoding.contrastNames(),
                encoding.codes(),
                StoredLimit.of(model.limit),
                model.absorbed.factors().isEmpty() ? null : model.absorbed,
                model.response.orElse(null));
    }

    private static List<String> labels(Encoding encoding, Family family) {
        return ResponseLevels.coefficients(encoding, family).stream()
                .map(Coefficient::label)
                .toList();
    }

    /** Each is copied only as it is written. */
    private static List<double[]> rowsOf(Tile root) {
        int rows = Double.isFinite(root.fold(0, Double::sum)) ? root.rows() : 0;
        return new AbstractList<>() {
            @Override
            public double[] get(int row) {
                return root.row(row).toArray();
            }

            @Override
            public int size() {
                return rows;
            }
        };
    }

    Model toModel() {
        var encoding = new Encoding(
                Formula.parse(formula).expand(columns),
                levels,
                knownContrasts(),
                constants,
                codes,
                textColumns,
                timeColumns);
        int p = coefficients.size();
        Family named = Family.named(family).withLink(Link.named(link));
        require(!named.isTweedie() || !Double.isNaN(named.power()), "family");
        require(theta >= 0 && Double.isFinite(theta), "theta");
        require(!named.isCategorical() || !encoding.responseLevels().isEmpty(), "levels");
        require(!named.isBinomial() || encoding.responseLevels().size() <= 2, "levels");
        require(
                levels.values().stream().allMatch(some -> new HashSet<>(some).size() == Math.max(2, some.size())),
                "levels");
        require(
                codes.values().stream().allMatch(some -> new HashSet<>(some).size() == Math.max(1, some.size())),
                "codes");
        require(encoding.terms().predictorColumns().containsAll(textColumns), "text_columns");
        require(constants.values().stream().flatMap(List::stream).allMatch(Double::isFinite), "constants");
        double width =
                Arrays.stream(encoding.widths()).sum() + (encoding.terms().intercept() ? 1 : 0);
        double[] estimates = coefficients.stream().mapToDouble(Entry::estimate).toArray();
        require(
                encoding.coefficients(named, width) == p
                        && labels(encoding, named)
                                .equals(coefficients.stream().map(Entry::term).toList())
                        && areFinite(List.of(estimates), p),
                "coefficients");
        require(areFinite(nullVectors, (int) width), "null_vectors");
        AbsorbedEffects effects = absorbed == null ? AbsorbedEffects.NONE : absorbed;
        require(effects.isSound(encoding.terms().extras().groupings(Role.ABSORBED), p), "absorbed");
        return new Model(
                formula,
                theta > 0 ? named.atTheta(theta) : named,
                encoding,
                estimates,
                covariance(p),
                version == 1
                        ? nullVectors.stream().map(SparseVector::of).toList()
                        : Sparse.toVectors(sparseNullVectors, (int) width, "sparse_null_vectors"),
                limit.toLimit(p),
                effects,
                Optional.ofNullable(response));
    }

    private Map<String, Contrast> knownContrasts() {
        var known = new LinkedHashMap<String, Contrast>();
        contrasts.forEach(
                (factor, name) -> known.put(factor, Contrast.named(name).orElseThrow(() -> damaged("contrasts"))));
        return known;
    }

    private ModelCovariance covariance(int p) {
        if (covarianceRoot.isEmpty()) {
            return penalized
                    ? ModelCovariance.PENALIZED
                    : covarianceOmitted ? ModelCovariance.OMITTED : ModelCovariance.undefined(p);
        }
        int rank = covarianceRoot.getFirst().length;
        require(covarianceRoot.size() == p && areFinite(covarianceRoot, rank), "covariance_root");
        Tile root = Tile.zeros(p, rank);
        for (int j = 0; j < p; j++) {
            root.row(j).copyFrom(Tile.column(covarianceRoot.get(j)).t());
        }
        return ModelCovariance.of(CoefficientMatrix.replicated(root), true);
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
        return line(writer(), this);
    }

    /** The version of what {@link #toLine} gave. */
    static int versionOf(String line) {
        return line.startsWith("{\"format\":\"" + FORMAT + "\",\"version\":1,") ? 1 : LATEST_VERSION;
    }

    private ObjectWriter writer() {
        return JSON.writerWithView(version == 1 ? Version1.class : Version2.class);
    }

    /** Any record on one line, for {@link #bind} to read. */
    static String line(Record value) {
        return line(JSON.writer(), value);
    }

    private static String line(ObjectWriter writer, Record value) {
        try {
            return writer.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ModelJson fromJson(JsonNode json) {
        if (!json.path("format").asText().equals(FORMAT)) {
            throw new TesseraException(
                    "This JSON is not a saved model.", Remedy.of(GlmOption.SAVE).when("To make one when fitting"));
        }
        requireKnownVersion(json, "model");
        // The keys of the other version get the values that say nothing.
        ObjectNode whole = JSON.createObjectNode().setAll((ObjectNode) json);
        whole.putIfAbsent("theta", whole.numberNode(0));
        whole.putIfAbsent("penalized", whole.booleanNode(false));
        whole.putIfAbsent("contrasts", JSON.createObjectNode());
        whole.putIfAbsent("codes", JSON.createObjectNode());
        if (json.path("version").asInt() == 1) {
            whole.putArray("sparse_null_vectors");
            whole.put("covariance_omitted", false);
            whole.set("limit", NO_LIMIT);
        } else {
            whole.putArray("null_vectors");
        }
        whole.putIfAbsent("absorbed", whole.nullNode());
        whole.putIfAbsent("response", whole.nullNode());
        return bind(whole, ModelJson.class);
    }

    /** @param noun what the JSON holds */
    static void requireKnownVersion(JsonNode json, String noun) {
        int version = json.path("version").asInt();
        if (version < 1 || version > LATEST_VERSION) {
            throw new TesseraException("The saved " + noun + " has version " + json.path("version")
                    + ", and this Tessera reads versions 1 to " + LATEST_VERSION + ".");
        }
    }

    static <T extends Record> T bind(JsonNode json, Class<T> type) {
        try {
            return JSON.treeToValue(json, type);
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
        writer().withDefaultPrettyPrinter().writeValue(out, this);
        out.write('\n');
    }
}
