package tessera.comm.supervision;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.comm.transport.Deadlock.BUSY;
import static tessera.comm.transport.Deadlock.RETURNED;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tessera.comm.message.Envelope;
import tessera.comm.message.Strings;
import tessera.comm.wire.CollectiveLog;
import tessera.comm.wire.RankState;
import tessera.comm.wire.Wire;

/** The cases that real processes on one machine cannot stage: slow networks and slow collectives. */
class GlobalSnapshotTest {
    private static final int ANY = Envelope.ANY_SOURCE;

    private static RankState waiting(long progress, long unbalanced) {
        return new RankState("waits", ANY, progress, unbalanced, Map.of(), "", -1, List.of());
    }

    private static RankState doing(String activity, int releaser, Map<Integer, Long> balances) {
        return new RankState(activity, releaser, 0, 0, balances, "", -1, List.of());
    }

    /** A member of a library's communicator of {@code size} ranks, which is in its latest call if it waits. */
    private static RankState member(int rank, String activity, int size, long calls, long digest) {
        var logs = List.of(new CollectiveLog.Entry(99, size, calls, digest));
        return new RankState(activity, rank, 0, 0, Map.of(rank, 0L), "", activity.equals("waits") ? 0 : -1, logs);
    }

    private static boolean isDeadlock(RankState... ranks) {
        return new GlobalSnapshot(List.of(ranks))
                .deadlockSince(new GlobalSnapshot(List.of(ranks)))
                .isPresent();
    }

    @Test
    void aMessageOnItsWayIsNoDeadlock() {
        assertTrue(isDeadlock(waiting(1, 1), waiting(1, -1)));
        assertFalse(isDeadlock(waiting(1, 1), waiting(1, 0)));
        assertFalse(new GlobalSnapshot(List.of(waiting(2, 0)))
                .deadlockSince(new GlobalSnapshot(List.of(waiting(1, 0))))
                .isPresent());
    }

    @Test
    void aSlowCollectiveIsNoDeadlock() {
        RankState first = member(0, "waits", 2, 4, 7);
        assertFalse(isDeadlock(first, member(1, "waits", 2, 4, 7)));
        assertFalse(isDeadlock(first, member(1, RETURNED, 2, 5, 8)));
        assertFalse(isDeadlock(first, member(1, BUSY, 2, 3, 6)));
        assertTrue(isDeadlock(first, member(1, "waits", 2, 4, 8)));
        assertTrue(isDeadlock(first, waiting(0, 0)));
    }

    @Test
    void aCollectiveIsLostOnceAMemberHasReturnedWithoutIt() {
        RankState first = member(0, "waits", 3, 4, 7);
        assertTrue(isDeadlock(first, member(1, BUSY, 3, 3, 6), member(2, RETURNED, 3, 3, 6)));
        assertFalse(isDeadlock(first, member(1, BUSY, 3, 3, 6), member(2, RETURNED, 3, 4, 7)));
    }

    @Test
    void aWaitOnOnePeerIsJudgedByTheirMessagesAlone() {
        var sending = new RankState(BUSY, 2, 0, 5, Map.of(), "", -1, List.of());
        RankState waiter = doing("waits", 1, Map.of(1, -3L));
        assertTrue(isDeadlock(waiter, doing(RETURNED, 1, Map.of(0, 3L, 1, 0L)), sending));
        assertTrue(isDeadlock(waiter, doing("waits", 0, Map.of(0, 3L)), sending));
        assertFalse(isDeadlock(waiter, doing(RETURNED, 1, Map.of(0, 4L, 1, 0L)), sending));
        assertFalse(isDeadlock(waiter, doing(RETURNED, 1, Map.of(1, 0L)), sending));
        assertFalse(isDeadlock(waiter, doing("waits", ANY, Map.of(0, 3L)), sending));
    }

    @Test
    void theLargestStateFitsAFrame() {
        var entry = new CollectiveLog.Entry(Long.MIN_VALUE, 1 << 20, Long.MAX_VALUE, Long.MIN_VALUE);
        Map<Integer, Long> balances = new HashMap<>();
        IntStream.rangeClosed(0, RankState.MAX_WAITERS).forEach(k -> balances.put((1 << 20) + k, Long.MIN_VALUE));
        var state = new RankState(
                "w".repeat(200),
                4,
                1,
                -2,
                balances,
                "u".repeat(200),
                3,
                Collections.nCopies(RankState.MAX_LOGS, entry));
        assertEquals(state, RankState.decode(state.encode()));
        assertTrue(Strings.encode(state.encode()).length < Wire.FRAME_BYTES - 100);
    }
}
