package tessera.comm.embedded;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.transport.Deadlock;

/**
 * Looks at embedded ranks from outside, without slowing them. A rank that is in the same rest at two looks was in it all
 * the time between them, so what holds for those ranks holds for one common moment.
 */
final class DeadlockDetector {
    private final List<EmbeddedTransport> ranks;
    private final EmbeddedTransport.@Nullable Rest[] rests;
    private final boolean[] still;

    DeadlockDetector(List<EmbeddedTransport> ranks) {
        this.ranks = ranks;
        this.rests = new EmbeddedTransport.Rest[ranks.size()];
        this.still = new boolean[ranks.size()];
    }

    /** Looks again, and tells whether all ranks have rested since the last look. Allocates nothing. */
    boolean look() {
        boolean all = true;
        for (int rank = 0; rank < rests.length; rank++) {
            EmbeddedTransport.Rest now = ranks.get(rank).rest();
            EmbeddedTransport.Rest before = rests[rank];
            still[rank] = now != null && before != null && now.number() == before.number();
            all &= still[rank];
            rests[rank] = now;
        }
        return all;
    }

    /** The report on the ranks that wait for ever, as of the last two looks. */
    Optional<String> deadlock() {
        var graph = new Deadlock(
                IntStream.range(0, rests.length).mapToObj(this::activity).toList());
        for (int rank = 0; rank < rests.length; rank++) {
            EmbeddedTransport.Rest rest = rests[rank];
            if (rest == null || !still[rank]) {
                graph.canGoOn(rank);
            } else if (rest.cause() != null) {
                graph.waitsFor(rank, rest.cause().releaser(rank));
            }
        }
        return graph.report();
    }

    private String activity(int rank) {
        EmbeddedTransport.Rest rest = rests[rank];
        if (rest == null) {
            return Deadlock.BUSY;
        }
        return rest.cause() == null ? Deadlock.RETURNED : rest.cause().message().describeWait(rank);
    }
}
