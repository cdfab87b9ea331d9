package tessera.glm;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tessera.comm.text.TextTable;
import tessera.glm.ModelEvaluation.GroupMeasures;
import tessera.glm.ModelEvaluation.Measures;
import tessera.glm.ModelEvaluation.Tenth;
import tessera.glm.text.Digits;

/** A {@link ModelEvaluation} as text and as JSON. */
record EvaluationLayout(ModelEvaluation result) {
    private List<ResultColumn<Measures>> measures() {
        boolean hasLevels = result.family().isCategorical();
        var columns = new ArrayList<ResultColumn<Measures>>();
        columns.add(new ResultColumn<>("n", "Rows", Measures::n));
        columns.add(new ResultColumn<>("deviance", "Deviance", Measures::deviance));
        columns.add(new ResultColumn<>("rmse", hasLevels ? "" : "RMSE", Measures::rmse));
        if (hasLevels || result.family().isBinomial()) {
            columns.add(new ResultColumn<>("log_loss", "Log loss", Measures::logLoss));
            columns.add(
                    hasLevels
                            ? new ResultColumn<>("accuracy", "Accuracy", Measures::accuracy)
                            : new ResultColumn<>("auc", "AUC", Measures::auc));
        }
        return columns;
    }

    private List<ResultColumn<Tenth>> tenths() {
        boolean hasLift = !result.curve().isEmpty();
        return List.of(
                new ResultColumn<>("rows", "Rows", Tenth::rows),
                new ResultColumn<>("weight", "", Tenth::weight),
                new ResultColumn<>("predicted", "Predicted", Tenth::predicted),
                new ResultColumn<>("observed", "Observed", Tenth::observed),
                new ResultColumn<>("lift", hasLift ? "Lift" : "", Tenth::lift),
                new ResultColumn<>("gain", hasLift ? "Gain" : "", Tenth::gain));
    }

    private long leftOut() {
        return result.leftOut().stream().mapToLong(EmptyRows::count).sum();
    }

    SequencedMap<String, String> facts() {
        var facts = new LinkedHashMap<String, String>();
        facts.put("Formula", result.formula());
        facts.put("Family", result.family().name() + ", " + result.family().link() + " link");
        result.event().ifPresent(event -> facts.put("Event", event));
        result.weights().ifPresent(weights -> facts.put("Weights", weights));
        result.subset().ifPresent(subset -> facts.put("Subset", subset));
        facts.put(
                "Rows",
                Digits.count(result.measures().n()) + " evaluated"
                        + (leftOut() > 0 ? ", " + Digits.count(leftOut()) + " left out" : ""));
        measures().stream()
                .skip(1)
                .filter(column -> !column.heading().isEmpty())
                .forEach(column -> facts.put(
                        column.heading(),
                        Digits.significant((double) column.value().apply(result.measures()), 5)));
        return facts;
    }

    SequencedMap<String, List<List<String>>> tables() {
        var tables = new LinkedHashMap<String, List<List<String>>>();
        List<String> places = IntStream.rangeClosed(1, result.calibration().size())
                .mapToObj(Integer::toString)
                .toList();
        tables.put(
                (result.family().isCategorical()
                                ? "Calibration of the likeliest level"
                                : result.curve().isEmpty() ? "Calibration" : "Calibration and lift")
                        + ", by tenths from the highest predictions",
                ResultColumn.table(tenths(), result.calibration(), places));
        if (!result.groups().isEmpty()) {
            List<String> names = result.groups().stream()
                    .map(group -> group.key().stream()
                            .map(value -> Objects.requireNonNullElse(value, "NA"))
                            .collect(Collectors.joining(", ")))
                    .toList();
            tables.put(
                    "By " + String.join(", ", result.keys()),
                    ResultColumn.table(
                            measures(),
                            result.groups().stream()
                                    .map(GroupMeasures::measures)
                                    .toList(),
                            names));
        }
        return tables;
    }

    String text() {
        var lines = new ArrayList<String>();
        facts().forEach((label, value) ->
                lines.add(String.format(Locale.ROOT, "%-10s%s", label + ":", TextTable.printable(value))));
        result.notes().forEach(note -> lines.add("Note: " + TextTable.printable(note)));
        tables().forEach((title, cells) -> lines.add("\n" + TextTable.printable(title) + ":\n"
                + InferenceText.section(title, cells).table().toString().stripTrailing()));
        return String.join("\n", lines);
    }

    Map<String, Object> members() {
        var members = new LinkedHashMap<String, Object>();
        members.put("formula", result.formula());
        members.put("family", result.family().name());
        members.put("link", result.family().link().toString());
        result.event().ifPresent(event -> members.put("event", event));
        result.weights().ifPresent(weights -> members.put("weights", weights));
        result.subset().ifPresent(subset -> members.put("subset", subset));
        members.putAll(ResultColumn.members(measures(), result.measures()));
        members.put("dropped_rows", leftOut());
        members.put(
                "calibration",
                result.calibration().stream()
                        .map(tenth -> ResultColumn.members(tenths(), tenth))
                        .toList());
        if (!result.keys().isEmpty()) {
            members.put("groups", result.groups().stream().map(this::members).toList());
        }
        members.put("notes", result.notes());
        return members;
    }

    /** NaN is written as null. */
    private Map<String, Object> members(GroupMeasures group) {
        var key = new LinkedHashMap<String, Object>();
        result.keys()
                .forEach(name -> key.put(
                        name, Objects.<Object>requireNonNullElse(group.key().get(key.size()), Double.NaN)));
        var members = new LinkedHashMap<String, Object>(Map.of("key", key));
        members.putAll(ResultColumn.members(measures(), group.measures()));
        return members;
    }
}
