package tessera.launch.shell;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.comm.TesseraException;

/**
 * Ranks that a launcher started. Rank 0 passes each order on in the job's own messages, so the shell opens no port. They
 * survive a failure unless it leaves some rank waiting for a message; that ends the job.
 */
final class ProcessCrew implements Crew {
    private static final Duration LONGEST_NAP = Duration.ofMillis(20);
    private static final String DONE = "done";
    private static final String FAILED = "failed";

    private final Communicator orders;
    private final Workspace workspace;

    /** Collective. */
    ProcessCrew(Communicator world) {
        orders = world.split(0, world.rank());
        workspace = new Workspace(world);
    }

    @Override
    public int size() {
        return orders.size();
    }

    @Override
    public List<String> perform(Order order) {
        List<List<String>> answers = carryOut(share(order));
        int[] failed = IntStream.range(0, size())
                .filter(rank -> answers.get(rank).getFirst().equals(FAILED))
                .toArray();
        if (failed.length > 0) {
            String message = answers.get(failed[0]).getLast();
            throw failed.length == size() ? new TesseraException(message) : Crew.failureOf(failed[0], message);
        }
        return answers.stream().map(List::getLast).toList();
    }

    /** What every rank but 0 does, until the order to end. */
    void follow() {
        Order order;
        do {
            order = share(Order.of(Order.Kind.END));
            var _ = carryOut(order);
        } while (order.kind() != Order.Kind.END);
    }

    /** Returns rank 0's order. The others nap until it comes, since MPI would spin for as long as the user thinks. */
    private Order share(Order order) {
        var call = orders.startBroadcast(Slice.of(new int[1]), 0);
        for (long start = System.nanoTime(); !call.test(); ) {
            LockSupport.parkNanos(Math.min((System.nanoTime() - start) / 4, LONGEST_NAP.toNanos()));
        }
        call.await();
        return Order.decode(orders.broadcastStrings(order.encode(), 0));
    }

    private List<List<String>> carryOut(Order order) {
        List<String> answer;
        try {
            answer = List.of(DONE, workspace.perform(order));
        } catch (TesseraException e) {
            answer = List.of(FAILED, String.valueOf(e.getMessage()));
        }
        return orders.allgatherStrings(answer);
    }
}
