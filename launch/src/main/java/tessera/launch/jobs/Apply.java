package tessera.launch.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.io.arrow.ArrowStreamWriter;
import tessera.io.binary.StoredColumn;
import tessera.table.Groups;
import tessera.table.Table;

/**
 * Streams each rank's groups through one run of a command. The ranks hold consecutive keys, so their outputs end to end
 * are in key order. If a run fails, its groups are halved and run again until the failing ones stand alone.
 */
public final class Apply {
    /** How the command gets its rows. */
    public enum Format {
        CSV,
        ARROW
    }

    /**
     * What to run.
     *
     * @param command a program and its arguments; no shell reads them
     * @param retry whether to look for the groups at fault when a run fails
     */
    public record Plan(List<String> command, Format format, boolean retry) {}

    /**
     * What the runs gave.
     *
     * @param table empty if the command printed nothing
     * @param failures replicated
     */
    public record Result(Optional<Table> table, List<Failure> failures) {}

    /**
     * When a rank's first so many groups have failed alone, and so do as many spread over the rest, the command is at
     * fault and not the data.
     */
    private static final int HOPELESS = 8;

    private static final WriteOptions CSV = WriteOptions.DEFAULTS.toProgram();
    private static final int ROWS_PER_WRITE = 1 << 14;
    private static final int LONGEST_CAUSE = 200;
    private static final Duration LAST_WORDS = Duration.ofSeconds(1);

    private final Groups groups;
    private final Plan plan;
    private final Children children;
    private final DoubleConsumer progress;
    private final List<StoredColumn> schema;
    private final Pieces pieces;
    private final List<Failure> failures = new ArrayList<>();
    private boolean succeeded;
    private boolean hopeless;
    private String lastCause = "";

    private Apply(Groups groups, Plan plan, Children children, DoubleConsumer progress) {
        this.groups = groups;
        this.plan = plan;
        this.children = children;
        this.progress = progress;
        schema = plan.format == Format.ARROW ? StoredColumn.of(groups.table()) : List.of();
        pieces = new Pieces(groups.table().communicator());
    }

    /** Collective. {@code progress} hears what share of this rank's groups the command has been given. */
    public static Result run(Groups groups, Plan plan, DoubleConsumer progress) throws IOException {
        Communicator world = groups.table().communicator();
        try (var children = new Children(world)) {
            var apply = new Apply(groups, plan, children, progress);
            world.agree(() -> {
                if (groups.localCount() > 0) {
                    apply.settle(0, groups.localCount(), true);
                }
            });
            return new Result(apply.pieces.join(), Failure.gather(world, apply.failures));
        }
    }

    private void settle(int from, int to, boolean first) {
        if (!succeeded && !hopeless && failures.size() >= HOPELESS) {
            succeeded = anyLaterGroupSucceeds(from);
            hopeless = !succeeded;
        }
        Optional<String> cause = hopeless ? Optional.of(lastCause) : attempt(from, to, first, pieces);
        if (cause.isEmpty()) {
            succeeded = true;
        } else if (to - from > 1 && plan.retry && !hopeless) {
            int middle = (from + to) >>> 1;
            settle(from, middle, false);
            settle(middle, to, false);
        } else {
            lastCause = cause.get();
            String words = to - from > 1 || hopeless ? "not tried alone; with others, " + lastCause : lastCause;
            for (int group = from; group < to; group++) {
                failures.add(new Failure(groups.local(group).toString(), words));
            }
        }
    }

    /** Neighbouring keys often fail together, so this tries groups far apart, from the last. It keeps no output. */
    private boolean anyLaterGroupSucceeds(int from) {
        var dropped = new Pieces(groups.table().communicator());
        int left = groups.localCount() - from;
        return IntStream.range(0, HOPELESS)
                .map(k -> groups.localCount() - 1 - (int) ((long) k * left / HOPELESS))
                .distinct()
                .anyMatch(group -> attempt(group, group + 1, false, dropped).isEmpty());
    }

    /** Returns why a run failed, or keeps its output. Only the first run's standard error is shown. */
    private Optional<String> attempt(int from, int to, boolean first, Pieces kept) {
        Path output = children.newFile();
        Process process = start(output);
        var lastLine = new AtomicReference<>("");
        Thread listener = Thread.ofPlatform().daemon().start(() -> listen(process, first, lastLine));
        try {
            try (var input = new BufferedOutputStream(new ChildInput(process.getOutputStream()), 1 << 16)) {
                feed(input, from, to);
            }
            int status = children.await(process);
            var _ = listener.join(LAST_WORDS); // a child of the command may hold the pipe open
            if (status != 0) {
                return Optional.of("the command ended with status " + status + lastLine.get());
            }
            kept.add(output);
            return Optional.empty();
        } catch (TesseraException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TesseraException("The job was interrupted.", e);
        }
    }

    private Process start(Path output) {
        var builder = new ProcessBuilder(plan.command).redirectOutput(output.toFile());
        // The ranks fill the cores already, and a thread count must not change a result's last digits.
        List.of("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
                .forEach(name -> builder.environment().putIfAbsent(name, "1"));
        try {
            return children.start(builder);
        } catch (IOException e) {
            throw new TesseraException(
                    "Cannot start '" + plan.command.getFirst()
                            + "'. Is it a program on every node? For shell syntax, use: -- sh -c '...'",
                    e);
        }
    }

    private void feed(OutputStream input, int from, int to) throws IOException {
        if (plan.format == Format.ARROW) {
            var writer = new ArrowStreamWriter(input, schema);
            writer.start();
            for (int group = from; group < to; group++) {
                writer.write(groups.localRows(group, group + 1).columns());
                progress.accept((double) group / groups.localCount());
            }
            writer.finish();
            return;
        }
        long step = Math.max(
                1, (long) ROWS_PER_WRITE * groups.localCount() / groups.table().localRowCount());
        for (long group = from; group < to; group += step) {
            Table rows = groups.localRows((int) group, (int) Math.min(to, group + step));
            Tables.write(rows, input, group == from ? CSV : CSV.withoutHeader());
            progress.accept((double) group / groups.localCount());
        }
    }

    private static void listen(Process process, boolean shown, AtomicReference<String> lastLine) {
        try (BufferedReader lines = process.errorReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (shown) {
                    System.err.println(line);
                }
                // R ends every error with these two lines, which say nothing of the cause.
                if (!line.isBlank() && !line.equals("Execution halted") && !line.startsWith("Calls: ")) {
                    lastLine.set(" after saying: "
                            + line.substring(0, Math.min(line.length(), LONGEST_CAUSE))
                                    .strip());
                }
            }
        } catch (IOException _) {
            // The process has been ended, and its status says so.
        }
    }

    /** A command may stop reading; its exit status alone says whether it failed. */
    private static final class ChildInput extends OutputStream {
        private final OutputStream pipe;
        private boolean broken;

        ChildInput(OutputStream pipe) {
            this.pipe = pipe;
        }

        @Override
        public void write(int octet) {
            write(new byte[] {(byte) octet}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                if (!broken) {
                    pipe.write(bytes, offset, length);
                }
            } catch (IOException _) {
                broken = true;
            }
        }

        @Override
        public void close() {
            try {
                pipe.close();
            } catch (IOException _) {
                broken = true;
            }
        }
    }
}
