package tessera.comm.farm;

import java.util.List;
import java.util.Optional;
import tessera.comm.TesseraException;

/**
 * What a {@link TaskFarm} made of its items. Replicated.
 *
 * @param results one for each item, in the items' order; empty for one that failed
 * @param failures in the same order
 */
public record Harvest<R>(List<Optional<R>> results, List<Failure> failures) {
    /** Every item's result, in order. Throws a {@link TesseraException} that lists the failures, if there are any. */
    public List<R> values() {
        if (!failures.isEmpty()) {
            throw new TesseraException(Failure.list(failures, results.size(), "items"));
        }
        return results.stream().map(Optional::orElseThrow).toList();
    }
}
