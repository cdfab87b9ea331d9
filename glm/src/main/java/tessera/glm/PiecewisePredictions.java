package tessera.glm;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.farm.Failure;
import tessera.table.Groups;
import tessera.table.Pieces;
import tessera.table.Spool;
import tessera.table.Table;
import tessera.table.text.DistinctStrings;

/**
 * The predictions of a {@link ModelSet} for a table in pieces. Every rank has all the models, so each predicts its own pieces, and
 * no row moves. A group that fails in one piece must be empty in all, which takes a second pass.
 */
final class PiecewisePredictions {
    /** Predicts a piece, and leaves empty the groups with the given {@link Failure#key keys}. */
    interface Predictor {
        GroupPredictions predict(Table piece, Set<String> failed);
    }

    private record Key(List<@Nullable String> values) {}

    private final Table.Builder results;
    private final Map<String, Failure> failures = new LinkedHashMap<>();
    private PredictionCounts counts = PredictionCounts.NONE;

    private PiecewisePredictions(Table table, List<String> names, Predictor predictor, Set<String> failed) {
        List<Spool.Writer> columns = Stream.generate(new Spool(table.ranges())::column)
                .limit(names.size())
                .toList();
        table.pieces().forEach((piece, _) -> {
            GroupPredictions found = predictor.predict(piece, failed);
            for (int j = 0; j < names.size(); j++) {
                columns.get(j).add(found.table().column(names.get(j)));
            }
            counts = counts.plus(found.counts());
            found.failures().forEach(failure -> failures.putIfAbsent(failure.key(), failure));
        });
        results = Table.builder(table.communicator());
        for (int j = 0; j < names.size(); j++) {
            results.add(names.get(j), columns.get(j).finish(table.ranges()));
        }
    }

    /**
     * Collective.
     *
     * @param names those of the predictor's columns
     */
    static GroupPredictions of(Table table, List<String> keys, List<String> names, Predictor predictor) {
        Communicator world = table.communicator();
        PiecewisePredictions first = world.agree(() -> new PiecewisePredictions(table, names, predictor, Set.of()));
        var failures = new TreeMap<String, Failure>();
        Failure.gather(world, List.copyOf(first.failures.values()))
                .forEach(failure -> failures.putIfAbsent(failure.key(), failure));
        PiecewisePredictions last = failures.isEmpty()
                ? first
                : world.agree(() -> new PiecewisePredictions(table, names, predictor, failures.keySet()));
        return new GroupPredictions(
                last.results.build(),
                last.counts.summedOver(world),
                countGroups(table, keys.toArray(String[]::new)),
                List.copyOf(failures.values()));
    }

    private static long countGroups(Table table, String[] keys) {
        Pieces<Groups> pieces = table.select(keys).pieces().map(piece -> piece.partitionBy(keys));
        return DistinctStrings.count(
                table.communicator(),
                () -> pieces.stream()
                        .map(groups -> IntStream.range(0, groups.localCount())
                                .mapToObj(group -> RecordJson.line(
                                        new Key(groups.local(group).key())))
                                .toList()));
    }
}
