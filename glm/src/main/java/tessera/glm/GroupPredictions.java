package tessera.glm;

import java.util.List;
import tessera.comm.farm.Failure;
import tessera.table.Table;

/**
 * What a {@link ModelSet} predicts. All but the table is the same on every rank.
 *
 * @param table the columns of {@link Predictions#table}, with the input's rows in their order and on their ranks
 * @param groups how many groups the input has
 * @param failures the groups whose model refused their rows, as for a value that is not finite
 */
public record GroupPredictions(Table table, PredictionCounts counts, long groups, List<Failure> failures) {}
