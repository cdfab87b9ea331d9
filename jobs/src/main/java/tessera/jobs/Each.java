package tessera.jobs;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tessera.comm.Communicator;
import tessera.comm.farm.Failure;
import tessera.comm.schedule.Dispatcher;

/** Runs a shell command for each item, on all ranks. */
public final class Each {
    // GNU Parallel's exit status is the number of failed jobs, up to these.
    private static final int TOO_MANY_FAILED = 101;
    private static final int OTHER_ERROR = 255;

    private static final int PIECE_BYTES = 256 << 10;

    private final Children children;
    private final Queue<Spawner> idle = new ConcurrentLinkedQueue<>();

    private Each(Children children) {
        this.children = children;
    }

    /** Returns the exit status on rank 0, which alone reads the items and prints. Collective. */
    public static int run(Communicator world, EachPlan plan, PrintStream out) throws IOException {
        int slots = plan.slots().share(world);
        try (var children = new Children(world)) {
            var each = new Each(children);
            if (world.rank() != 0) {
                Dispatcher.follow(world, slots, each::work);
                return 0;
            }
            try (var items = new Items(plan)) {
                var desk = new Desk(plan, items, children, out);
                Dispatcher.lead(world, slots, each::work, desk);
                List<Failure> failures = desk.failures();
                if (!failures.isEmpty()) {
                    System.err.println(Failure.list(failures, desk.started(), "jobs"));
                }
                items.error().ifPresent(System.err::println);
                return items.error().isPresent() ? OTHER_ERROR : Math.min(failures.size(), TOO_MANY_FAILED);
            }
        }
    }

    /** The regular expression for a plan's separator. */
    public static Pattern separator(String regex) {
        return Pattern.compile(Raw.of(regex));
    }

    private byte[] work(byte[] job, Consumer<byte[]> reports) {
        Script script = Script.decode(job);
        long number = script.job();
        Path out = children.newFile();
        Path err = children.newFile();
        int status;
        try {
            Spawner free = idle.poll();
            Spawner spawner = free == null ? new Spawner(children, script.program()) : free;
            status = spawner.run(script, out, err);
            idle.add(spawner);
        } catch (IOException e) {
            return new Report(number, new byte[0], new byte[0], true, String.valueOf(e.getMessage())).encode();
        }
        try (InputStream printed = Files.newInputStream(out);
                InputStream complained = Files.newInputStream(err)) {
            Files.delete(out);
            Files.delete(err);
            while (true) {
                byte[] outPiece = printed.readNBytes(PIECE_BYTES);
                byte[] errPiece = complained.readNBytes(PIECE_BYTES);
                if (outPiece.length < PIECE_BYTES && errPiece.length < PIECE_BYTES) {
                    return new Report(number, outPiece, errPiece, true, status == 0 ? "" : "exit status " + status)
                            .encode();
                }
                reports.accept(new Report(number, outPiece, errPiece, false, "").encode());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
