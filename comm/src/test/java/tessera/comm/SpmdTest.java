package tessera.comm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SpmdTest {
    private static void run(int ranks, Consumer<Communicator> program) {
        Spmd.local(ranks, world -> {
            program.accept(world);
            return null;
        });
    }

    private static void assertFails(int ranks, Consumer<Communicator> program, String... parts) {
        String message =
                assertThrows(TesseraException.class, () -> run(ranks, program)).getMessage();
        for (String part : parts) {
            assertTrue(message.contains(part), message);
        }
    }

    @Test
    void returnsEachRanksValueInOrder() {
        assertEquals(List.of(0, 1, 2), Spmd.local(3, Communicator::rank));
        assertEquals(Collections.nCopies(256, 256), Spmd.local(256, world -> world.allreduce(1, Op.SUM)));
        assertFails(0, _ -> {}, "not 0");
        assertFails(1_000_000, _ -> {}, "not 1000000");
    }

    @Test
    void throwsTheFirstCauseAndRunsTheCleanupsThatRemain() {
        var cause = new IllegalStateException("boom");
        List<String> cleaned = new CopyOnWriteArrayList<>();
        Consumer<Communicator> program = world -> {
            world.onFailure(() -> cleaned.add("withdrawn")).close();
            world.onFailure(() -> cleaned.add("kept"));
            if (world.rank() == 2) {
                throw cause;
            }
            world.barrier();
        };
        assertSame(cause, assertThrows(IllegalStateException.class, () -> run(4, program)));
        assertEquals(Collections.nCopies(4, "kept"), cleaned);
        run(2, world -> world.onFailure(cleaned::clear));
        assertEquals(4, cleaned.size());
    }

    @Test
    void aFailureDoesNotWaitForARankThatIsBlockedElsewhere() {
        assertThrows(
                UncheckedIOException.class,
                () -> Spmd.local(2, world -> {
                    if (world.rank() == 0) {
                        new CountDownLatch(1).await();
                    }
                    throw new IOException("disk");
                }));
    }

    @Test
    void aDeadlockSaysWhatEachRankWasDoing() {
        assertFails(
                4,
                world -> {
                    switch (world.rank()) {
                        case 0 -> world.receive(Slice.of(new int[1]), 1, 5);
                        case 1 -> world.send(Slice.of(new int[100_000]), 0, 6);
                        case 2 -> world.broadcast(new double[3], 0);
                        default -> {}
                    }
                },
                "rank 0 waits to receive from rank 1 with tag 5",
                "rank 1 waits to send to rank 0 with tag 6",
                "rank 2 waits for rank 0 in broadcast of 3 doubles with root 0",
                "rank 3 has returned");
    }

    @Test
    void aDeadlockOfSomeRanksIsFoundWhileOthersWork() {
        Slice one = Slice.of(new int[1]);
        assertFails(
                5,
                world -> {
                    switch (world.rank()) {
                        case 0, 1 -> world.receive(one, 1 - world.rank(), 0);
                        case 2 -> world.receive(one, Communicator.ANY_SOURCE, 0);
                        default -> {
                            while (true) {
                                LockSupport.parkNanos(1_000_000);
                                world.sendReceive(one, 7 - world.rank(), Slice.of(new int[1]), 7 - world.rank(), 0);
                            }
                        }
                    }
                },
                "Deadlock: each of ranks [0, 1] waits for ever.");
    }

    /** Rank 2 must pass the broadcast on to rank 3, and meanwhile waits for it. */
    @Test
    void aCycleThatABusyRankWillBreakIsNoDeadlock() {
        List<Integer> got = Spmd.local(4, world -> {
            int[] data = {world.rank() + 7};
            if (world.rank() == 0) {
                Thread.sleep(1700);
            }
            Request broadcast = world.startBroadcast(Slice.of(data), 0);
            if (world.rank() == 2) {
                world.receive(Slice.of(new int[1]), 3, 0);
            }
            broadcast.await();
            if (world.rank() == 3) {
                world.send(Slice.of(data), 2, 0);
            }
            return data[0];
        });
        assertEquals(List.of(7, 7, 7, 7), got);
    }

    @Test
    void whatOnlyTheRootUsesIsNotLookedAtElsewhere() {
        run(3, world -> {
            boolean root = world.rank() == 1;
            int[] mine = {world.rank()};
            Slice all = root ? Slice.of(new int[3]) : null;
            world.gather(Slice.of(mine), all, 1);
            mine[0] = -1;
            world.scatter(all, Slice.of(mine), 1);
            assertEquals(world.rank(), mine[0]);
            assertEquals(2, world.broadcastBytes(root ? new byte[2] : null, 1).length);
        });
    }

    @Test
    void aCleanupWithdrawsOnlyItselfAndSurvivesAnother() {
        List<String> cleaned = new ArrayList<>();
        Runnable action = () -> cleaned.add("ran");
        assertFails(
                1,
                world -> {
                    world.onFailure(action);
                    Cleanup second = world.onFailure(action);
                    second.close();
                    second.close();
                    world.onFailure(() -> {
                        throw new AssertionError("as this test intends");
                    });
                    throw new TesseraException("failed");
                },
                "failed");
        assertEquals(List.of("ran"), cleaned);
    }

    @Test
    void ranksThatDisagreeAreReported() {
        assertFails(
                2,
                world -> {
                    if (world.rank() == 0) {
                        world.barrier();
                    } else {
                        world.allreduce(1.0, Op.SUM);
                    }
                },
                "rank 0 called barrier, but rank 1 called allreduce (SUM) of 1 double");
        assertFails(2, world -> world.allreduce(1.0, world.rank() == 0 ? Op.SUM : Op.MAX), "(SUM)", "(MAX)");
        assertFails(3, world -> world.broadcast(new double[2 + world.rank() / 2], 0), "2 doubles", "3 doubles");
        assertFails(2, world -> world.broadcast(1.0, world.rank()), "without a matching call");
        assertFails(2, world -> world.broadcast(1.0, 1 - world.rank()), "with root 0", "with root 1");
        assertFails(
                2,
                world -> {
                    world.broadcast(1.0, world.rank());
                    world.barrier();
                },
                "called broadcast",
                "called barrier");
        assertFails(
                2,
                world -> world.sendReceive(
                        Slice.of(new int[2]), 1 - world.rank(), Slice.of(new int[3]), 1 - world.rank(), 4),
                "sent 2 ints with tag 4",
                "expected 3 ints");
    }

    @Test
    void aDisagreementCannotBeCaughtAndIgnored() {
        assertFails(
                2,
                world -> {
                    try {
                        world.allreduce(new double[1 + world.rank()], Op.SUM);
                    } catch (RuntimeException e) {
                        throw new AssertionError(e);
                    }
                },
                "Ranks disagree");
    }

    @Test
    void badArgumentsAreNamed() {
        Slice two = Slice.of(new int[2]);
        assertFails(2, world -> world.broadcast(two, 2), "no rank 2");
        assertFails(2, world -> world.send(two, 0, -1), "not -1");
        assertFails(2, world -> world.allgather(two, two), "4 ints", "2 ints");
        assertFails(2, world -> world.allgather(two, two, new int[] {2}), "each of 2 ranks");
        assertFails(2, world -> world.reduceScatter(two, new int[] {3, -1}, Op.SUM), "negative");
        assertFails(2, world -> world.setExitStatus(256), "not 256");
        assertThrows(IndexOutOfBoundsException.class, () -> Slice.of(new double[3], 2, 2));
    }

    @Test
    void theRootOfAStartedBroadcastNeedsNoHelpFromABusyReceiver() {
        var posted = new CountDownLatch(1);
        var rootDone = new CountDownLatch(1);
        Spmd.local(2, world -> {
            double[] data = new double[100_000];
            data[99_999] = 1 - world.rank();
            Request request = world.startBroadcast(Slice.of(data), 0);
            if (world.rank() == 0) {
                posted.await();
                request.await();
                rootDone.countDown();
            } else {
                posted.countDown();
                rootDone.await();
                request.await();
            }
            assertEquals(1, data[99_999]);
            return null;
        });
    }

    @Test
    void aFastSenderIsHeldBack() {
        run(2, world -> {
            Request last = null;
            for (int k = 0; k < 5000 && world.rank() == 0; k++) {
                last = world.startSend(Slice.of(new int[] {k}), 1, 0);
            }
            assertFalse(last != null && last.test());
            world.barrier();
            int[] got = {0};
            for (int k = 0; k < 5000 && world.rank() == 1; k++) {
                world.receive(Slice.of(got), 0, 0);
                assertEquals(k, got[0]);
            }
            if (last != null) {
                last.await();
            }
        });
    }

    @Test
    void noRankDoesWorkLinearInTheRankCount() {
        run(64, world -> {
            Slice one = Slice.of(new double[1]);
            Slice all = Slice.of(new double[64]);
            for (Runnable collective : List.<Runnable>of(
                    world::barrier,
                    () -> world.broadcast(one, 5),
                    () -> world.startBroadcast(one, 5).await(),
                    () -> world.reduce(one, Op.SUM, 5),
                    () -> world.allreduce(one, Op.SUM),
                    () -> world.scan(one, Op.SUM),
                    () -> world.maxLocation(1, 1),
                    () -> world.gather(one, all, 5),
                    () -> world.scatter(all, one, 5),
                    () -> world.allgather(one, all))) {
                Traffic before = world.traffic();
                collective.run();
                Traffic used = world.traffic().minus(before);
                assertTrue(used.messagesSent() <= 12 && used.messagesReceived() <= 12, used::toString);
            }
        });
    }

    @Test
    void longVectorsCrossEachRankAtMostTwice() {
        run(16, world -> {
            double[] data = new double[1 << 17];
            Traffic start = world.traffic();
            world.broadcast(data, 3);
            Traffic broadcast = world.traffic().minus(start);
            assertEquals(world.rank() == 3 ? 0 : 1 << 20, broadcast.bytesReceived());
            assertTrue(broadcast.bytesSent() <= 2 << 20);
            world.allreduce(data, Op.SUM);
            assertEquals(
                    (2 << 20) / 16 * 15,
                    world.traffic().minus(start).minus(broadcast).bytesReceived());
        });
    }
}
