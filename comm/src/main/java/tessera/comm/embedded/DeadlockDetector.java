package tessera.comm.embedded;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.transport.Deadlock;

/**
 * Looks at embedded ranks from outside, without slowing them. A rank that is in the same idle spell at two inspections was in it all
 * the time between them, so what holds for those ranks holds for one common moment.
 */
final class DeadlockDetector {
    private final List<EmbeddedTransport> ranks;
    private final EmbeddedTransport.@Nullable IdleSpell[] spells;
    private final boolean[] still;

    DeadlockDetector(List<EmbeddedTransport> ranks) {
        this.ranks = ranks;
        this.spells = new EmbeddedTransport.IdleSpell[ranks.size()];
        this.still = new boolean[ranks.size()];
    }

    /** Looks again, and tells whether all ranks have been idle since the last look. Allocates nothing. */
    boolean look() {
        boolean all = true;
        for (int rank = 0; rank < spells.length; rank++) {
            EmbeddedTransport.IdleSpell now = ranks.get(rank).idleSpell();
            EmbeddedTransport.IdleSpell before = spells[rank];
            still[rank] = now != null && before != null && now.number() == before.number();
            all &= still[rank];
            spells[rank] = now;
        }
        return all;
    }

    /** The report on the ranks that wait for ever, as of the last two looks. */
    Optional<String> deadlock() {
        var graph = new Deadlock(
                IntStream.range(0, spells.length).mapToObj(this::activity).toList());
        for (int rank = 0; rank < spells.length; rank++) {
            EmbeddedTransport.IdleSpell spell = spells[rank];
            if (spell == null || !still[rank]) {
                graph.canGoOn(rank);
            } else if (spell.cause() != null) {
                graph.waitsFor(rank, spell.cause().releaser(rank));
            }
        }
        return graph.report();
    }

    private String activity(int rank) {
        EmbeddedTransport.IdleSpell spell = spells[rank];
        if (spell == null) {
            return Deadlock.BUSY;
        }
        return spell.cause() == null
                ? Deadlock.RETURNED
                : spell.cause().message().describeWait(rank);
    }
}
