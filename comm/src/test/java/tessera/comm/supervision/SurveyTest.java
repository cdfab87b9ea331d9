package tessera.comm.supervision;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import tessera.comm.message.Strings;
import tessera.comm.wire.Ledger;
import tessera.comm.wire.RankState;
import tessera.comm.wire.Wire;

/** The cases that real processes on one machine cannot stage: slow networks and slow collectives. */
class SurveyTest {
    private static RankState waiting(long progress, long unbalanced) {
        return new RankState("waits", progress, unbalanced, "", -1, List.of());
    }

    private static RankState inLibrary(long calls, long digest) {
        return new RankState("waits", 0, 0, "", 0, List.of(new Ledger.Entry(99, 2, calls, digest)));
    }

    private static boolean isDeadlock(RankState... ranks) {
        return new Survey(List.of(ranks))
                .deadlockSince(new Survey(List.of(ranks)))
                .isPresent();
    }

    @Test
    void aMessageOnItsWayIsNoDeadlock() {
        assertTrue(isDeadlock(waiting(1, 1), waiting(1, -1)));
        assertFalse(isDeadlock(waiting(1, 1), waiting(1, 0)));
        assertFalse(new Survey(List.of(waiting(2, 0)))
                .deadlockSince(new Survey(List.of(waiting(1, 0))))
                .isPresent());
    }

    @Test
    void aSlowCollectiveIsNoDeadlock() {
        assertFalse(isDeadlock(inLibrary(4, 7), inLibrary(4, 7)));
        assertFalse(isDeadlock(inLibrary(4, 7), inLibrary(5, 8)));
        assertTrue(isDeadlock(inLibrary(4, 7), inLibrary(4, 8)));
        assertTrue(isDeadlock(inLibrary(4, 7), waiting(0, 0)));
    }

    @Test
    void theLargestStateFitsAFrame() {
        var entry = new Ledger.Entry(Long.MIN_VALUE, 1 << 20, Long.MAX_VALUE, Long.MIN_VALUE);
        var state = new RankState(
                "w".repeat(200), 1, -2, "u".repeat(200), 3, Collections.nCopies(RankState.MAX_LEDGERS, entry));
        assertEquals(state, RankState.decode(state.encode()));
        assertTrue(Strings.encode(state.encode()).length < Wire.FRAME_BYTES - 100);
    }
}
