package tessera.io.csv;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.text.Phase;
import tessera.io.Input;
import tessera.io.ReadOptions;
import tessera.io.file.ByteRelay;
import tessera.io.file.FileFailure;

/**
 * Cuts files into splits of whole records, so that each rank has a contiguous run of the table's rows and knows how many.
 *
 * <p>No rank can tell from its own bytes whether they start inside quotes. So each guesses that the first line break ends
 * a record, and counts on from there. A guess is right if the rank before ended at that very byte; ranks that guessed
 * wrong count again from the true start. That takes one round on nearly all files, and at most one round per rank.
 *
 * <p>Text that can only be read from its start is unpacked by one rank, which passes each other rank its split.
 */
final class FileSplitter {
    private static final int RELAY_BYTES = 1 << 18;

    private final Communicator world;
    private final List<Input> files;
    private final ReadOptions options;
    private final TextSpool spool;
    private final FileAssignment assignment;
    private final List<InputSplit> splits = new ArrayList<>();

    private FileSplitter(Communicator world, List<Input> files, ReadOptions options, TextSpool spool) {
        this.world = world;
        this.files = files;
        this.options = options;
        this.spool = spool;
        this.assignment = new FileAssignment(files, world.size());
    }

    /** This rank's splits, in order. A file with neither a header nor rows has none. Collective. */
    static List<InputSplit> of(Communicator world, List<Input> files, ReadOptions options, TextSpool spool) {
        return new FileSplitter(world, files, options, spool).cut();
    }

    private List<InputSplit> cut() {
        int[] mine = assignment.files(world.rank());
        int first = mine[0];
        int last = mine[mine.length - 1];
        var owned = new ArrayList<InputSplit>();
        world.agree(() -> openOwned(mine, owned));

        InputSplit shared =
                !owned.isEmpty() && owned.getLast().source() == last && assignment.lastReader(last) > world.rank()
                        ? owned.getLast()
                        : null;
        List<List<String>> layouts = world.allgatherStrings(
                shared == null ? List.of() : shared.layout().encode());
        int[] spools = world.allgather(shared != null && shared.spooled() != null ? 1 : 0);
        int owner = assignment.owner(first);
        FileLayout inherited =
                owner == world.rank() || layouts.get(owner).isEmpty() ? null : FileLayout.decode(layouts.get(owner));
        boolean isPassed = inherited != null && spools[owner] == 1;

        try (var _ = Phase.of("counting rows", Phase.Counted.TEXT, bytesToScan(owned))) {
            world.agree(() -> {
                if (inherited != null && !isPassed) {
                    splits.add(guess(first, inherited));
                }
                owned.forEach(split -> splits.add(count(split)));
            });
            var relay = new ByteRelay(world);
            world.agree(() -> passOn(relay, isPassed ? inherited : null, first));
        }
        settle(inherited != null, inherited != null && !isPassed);
        if (!options.skipLines().isEmpty()) {
            world.agree(() -> splits.replaceAll(this::withoutSkippedRows));
        }
        return splits;
    }

    private void openOwned(int[] mine, List<InputSplit> owned) {
        int from = assignment.owner(mine[0]) == world.rank() ? 0 : 1;
        long size = 0;
        for (int k = from; k < mine.length; k++) {
            size += files.get(mine[k]).size();
        }
        try (var phase = Phase.of("loading", Phase.Counted.BYTES, size)) {
            long done = 0;
            for (int k = from; k < mine.length; k++) {
                open(mine[k]).ifPresent(owned::add);
                done += files.get(mine[k]).size();
                phase.reach(done);
            }
        }
    }

    /** This rank's parts of its own files, and twice what it passes on to others, which it both scans and copies. */
    private long bytesToScan(List<InputSplit> owned) {
        long bytes = 0;
        for (InputSplit split : owned) {
            TextSpan spooled = split.spooled();
            long length = spooled == null ? split.file().size() : spooled.end() - spooled.start();
            long own = assignment.cut(
                    split.source(), world.rank() + 1, split.layout().dataOffset(), length);
            bytes += spooled == null ? own : own + 2 * (length - own);
        }
        return bytes;
    }

    /** Rows can be skipped by their lines only now that those are known, and the count has to be exact. */
    private InputSplit withoutSkippedRows(InputSplit split) {
        ByteRange range = split.range();
        long rows = split.read(text -> ByteRange.scan(
                        text,
                        split.layout(),
                        0,
                        range.length(),
                        line -> options.skipLines().contains(split.firstLine() + line)))
                .rows();
        return split.with(new ByteRange(range.start(), range.end(), rows, range.lines()), split.firstLine());
    }

    /** The file's layout, in a split that is not yet counted. */
    private Optional<InputSplit> open(int source) {
        Input file = files.get(source);
        TextSpan spooled = TextSpool.isNeeded(file, options.encoding()) ? spool.add(file, options.encoding()) : null;
        return InputSplit.read(file, spooled, text -> LayoutGuess.of(text, options))
                .map(layout -> new InputSplit(
                        source, file, spooled, layout, new ByteRange(layout.dataOffset(), 0, 0, 0), layout.dataLine()));
    }

    private InputSplit guess(int source, FileLayout layout) {
        Input file = files.get(source);
        long cut = assignment.cut(source, world.rank(), layout.dataOffset(), file.size());
        long start = cut == layout.dataOffset()
                ? cut
                : InputSplit.read(file, null, text -> ByteRange.guessStart(text, layout.dialect(), cut));
        return count(new InputSplit(source, file, null, layout, new ByteRange(start, 0, 0, 0), 0));
    }

    private InputSplit count(InputSplit split) {
        return split.with(scan(split, world.rank(), split.range().start()), split.firstLine());
    }

    private ByteRange scan(InputSplit split, int rank, long start) {
        FileLayout layout = split.layout();
        return InputSplit.read(
                split.file(),
                split.spooled(),
                text -> ByteRange.scan(
                        text,
                        layout,
                        start,
                        assignment.cut(split.source(), rank + 1, layout.dataOffset(), text.end() - text.start())));
    }

    /** Receives this rank's split of an earlier rank's spool, if {@code layout} is given, and sends out those of its own. */
    private void passOn(ByteRelay relay, @Nullable FileLayout layout, int source) {
        InputSplit last = splits.isEmpty() ? null : splits.getLast();
        var failures = new ArrayList<TesseraException>();
        if (layout != null) {
            attempt(failures, source, () -> splits.addFirst(receive(relay, source, layout)));
        }
        if (last != null && last.spooled() != null) {
            TextSpan text = last.spooled();
            ByteRange range = last.range();
            for (int rank = world.rank() + 1; rank <= assignment.lastReader(last.source()); rank++) {
                ByteRange next = scan(last, rank, range.end());
                int to = rank;
                attempt(failures, last.source(), () -> relay.send(to, out -> copy(text, next, out)));
                range = next;
            }
        }
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
    }

    private interface Transfer {
        void run() throws IOException;
    }

    /** Other ranks wait for the transfers that are still to come, so a failure must not end them. */
    private void attempt(List<TesseraException> failures, int source, Transfer transfer) {
        try {
            transfer.run();
        } catch (IOException e) {
            failures.add(FileFailure.reading(files.get(source).name(), e));
        } catch (TesseraException e) {
            failures.add(e);
        }
    }

    private InputSplit receive(ByteRelay relay, int source, FileLayout layout) throws IOException {
        Input file = files.get(source);
        long start = spool.length();
        relay.receive(assignment.owner(source), spool.appender());
        TextSpan text = spool.since(start, file.name());
        return new InputSplit(
                source, file, text, layout, ByteRange.scan(text, layout, 0, text.end() - text.start()), 0);
    }

    private static void copy(TextSpan text, ByteRange range, OutputStream out) throws IOException {
        var buffer = new byte[RELAY_BYTES];
        for (long at = range.start(); at < range.end(); at += RELAY_BYTES) {
            out.write(buffer, 0, text.read(text.start() + at, buffer, 0, (int)
                    Math.min(RELAY_BYTES, range.end() - at)));
        }
    }

    /** Corrects the guesses until every rank starts where the one before it ends, then numbers the lines. */
    private void settle(boolean continuesFile, boolean guessed) {
        boolean moved;
        do {
            long[] ends = world.allgather(
                    splits.isEmpty() ? 0 : splits.getLast().range().end());
            moved = world.agree(() -> guessed && moveStart(ends[world.rank() - 1]));
        } while (world.any(moved));

        long[] lines =
                world.allgather(splits.isEmpty() ? 0 : splits.getLast().range().lines());
        if (continuesFile) {
            InputSplit first = splits.getFirst();
            long before = Arrays.stream(lines, assignment.owner(first.source()), world.rank())
                    .sum();
            splits.set(0, first.with(first.range(), first.layout().dataLine() + before));
        }
    }

    private boolean moveStart(long start) {
        InputSplit first = splits.getFirst();
        if (first.range().start() == start) {
            return false;
        }
        splits.set(0, first.with(scan(first, world.rank(), start), 0));
        return true;
    }
}
