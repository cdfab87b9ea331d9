package tessera.glm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.comm.memory.Heap;
import tessera.comm.text.Phase;
import tessera.glm.EmptyRows.Cause;
import tessera.glm.ModelEvaluation.GroupMeasures;
import tessera.glm.ModelEvaluation.Measures;
import tessera.glm.formula.Expression;
import tessera.glm.judge.RankedPredictions;
import tessera.table.Group;
import tessera.table.Groups;
import tessera.table.Table;

/**
 * Compares a model's predictions with the responses of held-out rows. Immutable.
 *
 * {@snippet :
 * ModelEvaluation evaluation = Holdout.of(fit.model()).evaluate(test);
 * world.println(evaluation);
 * }
 */
public final class Holdout {
    private final SavedModel saved;
    private final List<Model> models;
    private final Optional<String> weights;
    private final Optional<RowCondition> subset;

    /** A group's measures as they travel between ranks. A missing value of its key is an empty list. */
    private record Line(List<List<String>> key, Measures measures) {}

    private Holdout(SavedModel saved, Optional<String> weights, Optional<RowCondition> subset) {
        this.saved = saved;
        this.subset = subset;
        this.weights = weights;
        models = switch (saved) {
            case Model model -> List.of(model);
            case ModelSet set -> set.models();
        };
        if (models.isEmpty()) {
            throw new TesseraException("No group of this set has a model to evaluate.");
        }
    }

    /** For one model, or one for each group. Rows get the weights and the offsets that the fit would have given them. */
    public static Holdout of(SavedModel model) {
        return new Holdout(model, Optional.empty(), Optional.empty());
    }

    /** With a column or an expression in place of the fit's weights. "1" weights all rows equally. */
    public Holdout withWeights(String expression) {
        return new Holdout(saved, Optional.of(expression), subset);
    }

    /** For only the rows that meet a condition, such as {@code month > 9}. The fit's own subset is never applied. */
    public Holdout withSubset(String condition) {
        return new Holdout(saved, weights, Optional.of(RowCondition.of(condition)));
    }

    /** Which of a file's columns it reads. */
    public List<String> columns(List<String> available) {
        Model model = models.getFirst();
        Stream<Expression> response = Stream.concat(
                Stream.of(model.encoding.terms().response()),
                SavedResponse.weights(model, weights, available).stream());
        Stream<String> condition = subset.stream().flatMap(rows -> rows.columns(available).stream());
        return Stream.of(saved.columns().stream(), response.flatMap(Expression::columns), condition)
                .flatMap(names -> names)
                .distinct()
                .toList();
    }

    /** The columns of the fit that held text, and should be read as text even if a new file has only digits. */
    public List<String> textColumns() {
        Model model = models.getFirst();
        Stream<String> response = model.response.stream()
                .flatMap(known -> known.textColumns().stream())
                .filter(column -> weights.isEmpty()
                        || model.encoding.terms().response().columns().anyMatch(column::equals));
        return Stream.concat(saved.textColumns().stream(), response).distinct().toList();
    }

    /**
     * Leaves out the rows that cannot be predicted or have no response, and counts them. Throws a {@link TesseraException} if none
     * is left. Collective; a rank holds about 19 numbers for each of its rows, and sends each distinct prediction once.
     */
    public ModelEvaluation evaluate(Table data) {
        Table table = subset.map(rows -> rows.filter(data)).orElse(data);
        Communicator world = table.communicator();
        world.agree(() -> new Heap(world)
                .require(
                        "Ranking all predictions",
                        (RankedPredictions.ARRAYS + 3) * Heap.ofArray((double) Double.BYTES * table.localRowCount())));
        if (saved instanceof ModelSet set) {
            String[] used = columns(table.names()).stream()
                    .map(table::resolve)
                    .distinct()
                    .toArray(String[]::new);
            return evaluate(set, table.select(used).partitionBy(set.keys().toArray(String[]::new)));
        }
        var rows = new ScoredRows(models.getFirst(), table, weights);
        return finish(world, List.of(rows), rows.counts, List.of(), List.of());
    }

    private ModelEvaluation evaluate(ModelSet set, Groups groups) {
        Communicator world = groups.table().communicator();
        var scored = new ArrayList<ScoredRows>();
        var lines = new ArrayList<String>();
        var failures = new ArrayList<Failure>();
        PredictionCounts counts = PredictionCounts.NONE;
        try (var phase = Phase.of("groups", Phase.Counted.VALUES, groups.localCount())) {
            for (int g = 0; g < groups.localCount(); g++) {
                phase.reach(g);
                Group group = groups.local(g);
                Optional<Model> model = set.model(group.key().toArray(String[]::new));
                if (model.isEmpty()) {
                    counts = counts.plus(ModelSet.allEmpty(group, Cause.NO_MODEL, ""));
                    continue;
                }
                try {
                    var rows = new ScoredRows(model.get(), group.rows(), weights);
                    List<List<String>> key = group.key().stream()
                            .map(value -> value == null ? List.<String>of() : List.of(value))
                            .toList();
                    lines.add(RecordJson.line(
                            new Line(key, new Scoreboard(world.alone(), model.get().family, List.of(rows)).measures)));
                    scored.add(rows);
                    counts = counts.plus(rows.counts);
                } catch (TesseraException e) {
                    failures.add(Failure.of(group.toString(), e));
                    counts = counts.plus(ModelSet.allEmpty(group, Cause.FAILED_GROUP, ""));
                }
            }
        }
        List<GroupMeasures> all = world.allgatherStrings(lines).stream()
                .flatMap(List::stream)
                .map(text -> RecordJson.read(text, Line.class))
                .map(line -> new GroupMeasures(key(line), line.measures))
                .toList();
        return finish(world, scored, counts.summedOver(world), all, Failure.gather(world, failures));
    }

    private static List<@Nullable String> key(Line line) {
        List<@Nullable String> key = new ArrayList<>();
        line.key.forEach(value -> key.add(value.isEmpty() ? null : value.getFirst()));
        return Collections.<@Nullable String>unmodifiableList(key);
    }

    private ModelEvaluation finish(
            Communicator world,
            List<ScoredRows> rows,
            PredictionCounts counts,
            List<GroupMeasures> groups,
            List<Failure> failures) {
        Model model = models.getFirst();
        var board = new Scoreboard(world, model.family, rows);
        var notes =
                new ArrayList<>(counts.empty().stream().map(EmptyRows::leftOut).toList());
        if (board.measures.n() == 0) {
            failures.stream().limit(1).forEach(failure -> notes.add(failure.cause()));
            throw new TesseraException(("No row is left to evaluate. " + String.join(" ", notes)).strip());
        }
        notes.addAll(board.notes());
        Optional<String> weighting = SavedResponse.weightsText(model, weights);
        if (model.response.isEmpty() && weights.isEmpty()) {
            notes.add(
                    "The model's file does not say whether the fit had weights, so the rows have none. If it had, give them again.");
        }
        if (models.stream().anyMatch(one -> !ScoredRows.hasDeviance(one.family))) {
            notes.add(
                    "The model's file lacks theta, so there is no deviance. Fit and save the model again, which records it.");
        }
        List<String> events =
                world
                        .allgatherStrings(rows.stream()
                                .flatMap(some -> some.event.stream())
                                .distinct()
                                .toList())
                        .stream()
                        .flatMap(List::stream)
                        .distinct()
                        .toList();
        return new ModelEvaluation(
                model.formula,
                model.family,
                events.size() == 1 ? Optional.of(events.getFirst()) : Optional.empty(),
                weighting,
                subset.map(RowCondition::toString),
                board.measures,
                board.tenths(),
                board.curve(),
                counts.empty(),
                saved instanceof ModelSet set ? set.keys() : List.of(),
                groups,
                failures,
                List.copyOf(notes));
    }
}
