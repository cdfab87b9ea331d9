package tessera.glm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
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
import tessera.glm.text.JsonInput;
import tessera.glm.text.JsonOutput;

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
        double theta,
        boolean penalized,
        List<String> columns,
        List<String> textColumns,
        Map<String, String> timeColumns,
        Map<String, List<String>> levels,
        Map<String, List<Double>> constants,
        List<Entry> coefficients,
        List<double[]> covarianceRoot,
        List<double[]> nullVectors,
        List<Sparse> sparseNullVectors,
        boolean covarianceOmitted,
        Map<String, String> contrasts,
        Map<String, List<String>> codes,
        StoredLimit limit,
        @Nullable AbsorbedEffects absorbed,
        @Nullable SavedResponse response) {

    private static final String FORMAT = "tessera-glm";
    private static final int LATEST_VERSION = 2;

    /** Up to this many numbers, null vectors are not worth a new version. */
    private static final int MOST_DENSE_ENTRIES = 10_000;

    record Entry(String term, double estimate) {}

    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    record Sparse(int[] indices, double[] values) {
        static Sparse of(SparseVector vector) {
            return new Sparse(vector.indices(), vector.values());
        }

        static List<Sparse> of(List<SparseVector> vectors) {
            return vectors.stream().map(Sparse::of).toList();
        }

        static Sparse read(StoredValue stored) {
            return new Sparse(
                    stored.get("indices").list(StoredValue::index).stream()
                            .mapToInt(j -> j)
                            .toArray(),
                    stored.get("values").numbers());
        }

        Map<String, Object> members() {
            return object("indices", indices, "values", values);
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

        static StoredStage read(StoredValue stored) {
            return new StoredStage(
                    Sparse.read(stored.get("direction")),
                    stored.get("rounding").number(),
                    stored.get("margin").number());
        }

        Map<String, Object> members() {
            return object("direction", direction.members(), "rounding", rounding, "margin", margin);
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

        static StoredLimit read(StoredValue stored) {
            return new StoredLimit(
                    stored.get("directions").list(Sparse::read),
                    stored.get("rounding").numbers(),
                    stored.get("rays").list(Sparse::read),
                    stored.get("stages").list(StoredStage::read));
        }

        Map<String, Object> members() {
            return object(
                    "directions", directions.stream().map(Sparse::members).toList(),
                    "rounding", rounding,
                    "rays", rays.stream().map(Sparse::members).toList(),
                    "stages", stages.stream().map(StoredStage::members).toList());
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

    static void require(boolean sound, String key) {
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
        return JsonOutput.line(json -> JsonOutput.writeMembers(json, members()));
    }

    /** The version of what {@link #toLine} gave. */
    static int versionOf(String line) {
        return line.startsWith("{\"format\":\"" + FORMAT + "\",\"version\":1,") ? 1 : LATEST_VERSION;
    }

    private Map<String, Object> members() {
        Map<String, Object> all =
                object("format", format, "version", version, "formula", formula, "family", family, "link", link);
        if (theta != 0) {
            all.put("theta", theta);
        }
        if (penalized) {
            all.put("penalized", true);
        }
        all.putAll(object("columns", columns, "text_columns", textColumns, "time_columns", timeColumns));
        all.putAll(object("levels", levels, "constants", constants));
        all.put(
                "coefficients",
                coefficients.stream()
                        .map(entry -> object("term", entry.term, "estimate", entry.estimate))
                        .toList());
        all.put("covariance_root", covarianceRoot);
        all.putAll(version == 1 ? object("null_vectors", nullVectors) : laterMembers());
        if (response != null) {
            all.put("response", object("weights", response.weights(), "text_columns", response.textColumns()));
        }
        return all;
    }

    /** Those that version 1 does not have. */
    private Map<String, Object> laterMembers() {
        Map<String, Object> all = object(
                "sparse_null_vectors",
                sparseNullVectors.stream().map(Sparse::members).toList(),
                "covariance_omitted",
                covarianceOmitted);
        if (!contrasts.isEmpty()) {
            all.put("contrasts", contrasts);
        }
        if (!codes.isEmpty()) {
            all.put("codes", codes);
        }
        all.put("limit", limit.members());
        if (absorbed != null) {
            all.put("absorbed", absorbed.members());
        }
        return all;
    }

    /** An object whose members keep their order. */
    static Map<String, Object> object(Object... keysAndValues) {
        var members = new LinkedHashMap<String, Object>();
        for (int k = 0; k < keysAndValues.length; k += 2) {
            members.put((String) keysAndValues[k], keysAndValues[k + 1]);
        }
        return members;
    }

    static ModelJson fromJson(JsonNode json) {
        if (!json.path("format").asText().equals(FORMAT)) {
            throw new TesseraException(
                    "This JSON is not a saved model.", Remedy.of(GlmOption.SAVE).when("To make one when fitting"));
        }
        requireKnownVersion(json, "model");
        var file = StoredValue.root(json);
        int version = json.path("version").asInt();
        return new ModelJson(
                FORMAT,
                version,
                file.get("formula").text(),
                file.get("family").text(),
                file.get("link").text(),
                file.optional("theta").map(StoredValue::number).orElse(0.0),
                file.optional("penalized").map(StoredValue::flag).orElse(false),
                file.get("columns").texts(),
                file.get("text_columns").texts(),
                file.get("time_columns").map(StoredValue::text),
                file.get("levels").map(StoredValue::texts),
                file.get("constants").map(some -> some.list(StoredValue::number)),
                file.get("coefficients")
                        .list(entry -> new Entry(
                                entry.get("term").text(), entry.get("estimate").number())),
                file.get("covariance_root").list(StoredValue::numbers),
                version == 1 ? file.get("null_vectors").list(StoredValue::numbers) : List.of(),
                version == 1 ? List.of() : file.get("sparse_null_vectors").list(Sparse::read),
                version > 1 && file.get("covariance_omitted").flag(),
                file.optional("contrasts")
                        .map(all -> all.map(StoredValue::text))
                        .orElse(Map.of()),
                file.optional("codes").map(all -> all.map(StoredValue::texts)).orElse(Map.of()),
                version == 1 ? StoredLimit.of(Limit.NONE) : StoredLimit.read(file.get("limit")),
                file.optional("absorbed").map(AbsorbedEffects::read).orElse(null),
                file.optional("response")
                        .map(known -> new SavedResponse(
                                known.get("weights").text(),
                                known.get("text_columns").texts()))
                        .orElse(null));
    }

    /** @param noun what the JSON holds */
    static void requireKnownVersion(JsonNode json, String noun) {
        int version = json.path("version").asInt();
        if (version < 1 || version > LATEST_VERSION) {
            throw new TesseraException("The saved " + noun + " has version " + json.path("version")
                    + ", and this Tessera reads versions 1 to " + LATEST_VERSION + ".");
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
            return JsonInput.parse(in);
        } catch (JsonProcessingException e) {
            String place =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            throw new TesseraException("This is not a saved model: it is not valid JSON" + place + ".", e);
        }
    }

    void write(OutputStream out) throws IOException {
        JsonOutput.writeWithArraysOnOneLine(out, json -> JsonOutput.writeMembers(json, members()));
    }
}
