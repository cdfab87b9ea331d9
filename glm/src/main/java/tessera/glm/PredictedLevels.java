package tessera.glm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.Stream;
import tessera.dmat.local.Tile;
import tessera.glm.Predictions.Scale;
import tessera.glm.categorical.CoefficientLayout;
import tessera.glm.categorical.LevelProbabilities;
import tessera.glm.design.Design;
import tessera.glm.design.ModelFrame.Predictors;
import tessera.glm.design.RowValues;
import tessera.table.Column;
import tessera.table.Pieces;
import tessera.table.Spool;
import tessera.table.TextColumn;

/** The number of each new row's likeliest level, and its probabilities or its linear predictors. */
final class PredictedLevels implements PredictedColumns {
    private static final String SHIFTS = "shifts";

    private final Model model;
    private final Design design;
    private final Scale scale;
    private final Pieces<double[]> offset;
    private final SequencedMap<String, Pieces<double[]>> values;
    private final Pieces<double[]> shifts;

    PredictedLevels(Model model, Predictors rows, Scale scale) {
        this.model = model;
        this.scale = scale;
        design = rows.design();
        offset = rows.offset().isWhole()
                ? rows.offset()
                : design.world().agree(() -> new Spool(rows.offset()).keepNumbers(rows.offset()));
        var names = new ArrayList<>(List.of(SHIFTS, Predictions.PREDICTION));
        names.addAll(names(model, scale, false));
        values = collect(
                names,
                block -> Stream.concat(
                        Stream.of(block.shifts, block.likeliest()),
                        shown(scale == Scale.LINK ? block.predictors : block.probabilities)));
        shifts = Objects.requireNonNull(values.remove(SHIFTS));
    }

    /** Those of the columns that follow the likeliest level, or else of their standard errors. */
    static List<String> names(Model model, Scale scale, boolean errors) {
        ResponseLevels levels = ResponseLevels.of(model.encoding, model.family);
        String prefix = errors ? Predictions.STD_ERROR : scale == Scale.LINK ? "link" : "probability";
        return (scale == Scale.LINK ? levels.predictors() : levels.levels())
                .stream().map(name -> prefix + "_" + name).toList();
    }

    /** The levels that some numbers stand for. */
    static Pieces<Column> asText(Pieces<double[]> numbers, List<String> levels) {
        return numbers.map(piece -> TextColumn.ofCodes(
                Arrays.stream(piece)
                        .mapToInt(k -> Double.isNaN(k) ? TextColumn.MISSING : (int) k)
                        .toArray(),
                levels));
    }

    /** The first level has no predictor. */
    private Stream<double[]> shown(double[][] byLevel) {
        return Stream.of(byLevel).skip(scale == Scale.LINK ? 1 : 0);
    }

    /** Collective. */
    private SequencedMap<String, Pieces<double[]>> collect(
            List<String> names, Function<LevelProbabilities, Stream<double[]>> function) {
        var layout = new CoefficientLayout(model.family, model.levels().size(), design.cols());
        var spool = new Spool(offset);
        List<Spool.Doubles> stores = names.stream().map(_ -> spool.doubles()).toList();
        design.world()
                .agree(() -> design.sweep(x -> {
                    double[] offsets = RowValues.of(offset).toArray(x.first(), x.rows());
                    List<double[]> found = function.apply(
                                    new LevelProbabilities(layout, model.coefficients, model.limit, x, offsets))
                            .toList();
                    for (int k = 0; k < names.size(); k++) {
                        stores.get(k).write(x.first(), x.rows(), found.get(k));
                    }
                }));
        var columns = new LinkedHashMap<String, Pieces<double[]>>();
        names.forEach(name -> columns.put(name, stores.get(columns.size()).finish(offset)));
        return columns;
    }

    /** For each level. Collective. */
    List<Pieces<double[]>> logProbabilities() {
        return List.copyOf(collect(model.levels(), block -> Stream.of(block.logProbabilities))
                .values());
    }

    @Override
    public Pieces<double[]> shifts() {
        return shifts;
    }

    @Override
    public SequencedMap<String, Pieces<double[]>> values() {
        return values;
    }

    @Override
    public SequencedMap<String, Pieces<double[]>> errors() {
        Tile root = model.covariance.wholeOn(design.world());
        return collect(names(model, scale, true), block -> shown(block.errors(root, scale == Scale.RESPONSE)));
    }
}
