package tessera.launch.shell;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.comm.TesseraException;

/**
 * Ranks that a launcher started. Rank 0 passes each instruction on in the job's own messages, so the shell opens no port. They
 * survive a failure unless it leaves some rank waiting for a message; that ends the job.
 */
final class LaunchedRanks implements ShellRanks {
    private static final Duration LONGEST_SLEEP = Duration.ofMillis(20);
    private static final String DONE = "done";
    private static final String FAILED = "failed";

    private final Communicator channel;
    private final Workspace workspace;

    /** Collective. */
    LaunchedRanks(Communicator world) {
        channel = world.split(0, world.rank());
        workspace = new Workspace(world);
    }

    @Override
    public int size() {
        return channel.size();
    }

    @Override
    public List<String> perform(Instruction instruction) {
        List<List<String>> answers = carryOut(share(instruction));
        int[] failed = IntStream.range(0, size())
                .filter(rank -> answers.get(rank).getFirst().equals(FAILED))
                .toArray();
        if (failed.length > 0) {
            String message = answers.get(failed[0]).getLast();
            throw failed.length == size() ? new TesseraException(message) : ShellRanks.failureOf(failed[0], message);
        }
        return answers.stream().map(List::getLast).toList();
    }

    /** What every rank but 0 does, until the instruction to end. */
    void follow() {
        Instruction instruction;
        do {
            instruction = share(Instruction.of(Instruction.Kind.END));
            var _ = carryOut(instruction);
        } while (instruction.kind() != Instruction.Kind.END);
    }

    /** Returns rank 0's instruction. The others sleep until it comes, since MPI would spin for as long as the user thinks. */
    private Instruction share(Instruction instruction) {
        var call = channel.startBroadcast(Slice.of(new int[1]), 0);
        for (long start = System.nanoTime(); !call.test(); ) {
            LockSupport.parkNanos(Math.min((System.nanoTime() - start) / 4, LONGEST_SLEEP.toNanos()));
        }
        call.await();
        return Instruction.decode(channel.broadcastStrings(instruction.encode(), 0));
    }

    private List<List<String>> carryOut(Instruction instruction) {
        List<String> answer;
        try {
            answer = List.of(DONE, workspace.perform(instruction));
        } catch (TesseraException e) {
            answer = List.of(FAILED, String.valueOf(e.getMessage()));
        }
        return channel.allgatherStrings(answer);
    }
}
