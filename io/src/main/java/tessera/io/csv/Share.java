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
import tessera.io.Input;
import tessera.io.ReadOptions;
import tessera.io.file.ByteRelay;
import tessera.io.file.FileFailure;

/**
 * Cuts files into pieces of whole records, so that each rank has a contiguous run of the table's rows and knows how many.
 *
 * <p>No rank can tell from its own bytes whether they start inside quotes. So each guesses that the first line break ends
 * a record, and counts on from there. A guess is right if the rank before ended at that very byte; ranks that guessed
 * wrong count again from the true start. That takes one round on nearly all files, and at most one round per rank.
 *
 * <p>Text that can only be read from its start is unpacked by one rank, which passes each other rank its piece.
 */
final class Share {
    private static final int RELAY_BYTES = 1 << 18;

    private final Communicator world;
    private final List<Input> files;
    private final ReadOptions options;
    private final Spool spool;
    private final Deal deal;
    private final List<Piece> pieces = new ArrayList<>();

    private Share(Communicator world, List<Input> files, ReadOptions options, Spool spool) {
        this.world = world;
        this.files = files;
        this.options = options;
        this.spool = spool;
        this.deal = new Deal(files, world.size());
    }

    /** This rank's pieces, in order. A file with neither a header nor rows has none. Collective. */
    static List<Piece> of(Communicator world, List<Input> files, ReadOptions options, Spool spool) {
        return new Share(world, files, options, spool).cut();
    }

    private List<Piece> cut() {
        int[] mine = deal.files(world.rank());
        int first = mine[0];
        int last = mine[mine.length - 1];
        var owned = new ArrayList<Piece>();
        world.agree(() -> {
            for (int source : mine) {
                if (deal.owner(source) == world.rank()) {
                    open(source).ifPresent(owned::add);
                }
            }
        });

        Piece shared = !owned.isEmpty() && owned.getLast().source() == last && deal.lastReader(last) > world.rank()
                ? owned.getLast()
                : null;
        List<List<String>> layouts = world.allgatherStrings(
                shared == null ? List.of() : shared.layout().encode());
        int[] spools = world.allgather(shared != null && shared.spooled() != null ? 1 : 0);
        int owner = deal.owner(first);
        Layout inherited =
                owner == world.rank() || layouts.get(owner).isEmpty() ? null : Layout.decode(layouts.get(owner));
        boolean isPassed = inherited != null && spools[owner] == 1;

        world.agree(() -> {
            if (inherited != null && !isPassed) {
                pieces.add(guess(first, inherited));
            }
            owned.forEach(piece -> pieces.add(count(piece)));
        });
        var relay = new ByteRelay(world);
        world.agree(() -> passOn(relay, isPassed ? inherited : null, first));
        settle(inherited != null, inherited != null && !isPassed);
        if (!options.skipLines().isEmpty()) {
            world.agree(() -> pieces.replaceAll(this::withoutSkippedRows));
        }
        return pieces;
    }

    /** Rows can be skipped by their lines only now that those are known, and the count has to be exact. */
    private Piece withoutSkippedRows(Piece piece) {
        Run run = piece.run();
        long rows = piece.read(text -> Run.scan(
                        text,
                        piece.layout(),
                        0,
                        run.end() - run.start(),
                        line -> options.skipLines().contains(piece.firstLine() + line)))
                .rows();
        return piece.with(new Run(run.start(), run.end(), rows, run.lines()), piece.firstLine());
    }

    /** The file's layout, in a piece that is not yet counted. */
    private Optional<Piece> open(int source) {
        Input file = files.get(source);
        Span spooled = Spool.isNeeded(file, options.encoding()) ? spool.add(file, options.encoding()) : null;
        return Piece.read(file, spooled, text -> Layout.of(text, options))
                .map(layout -> new Piece(
                        source, file, spooled, layout, new Run(layout.dataOffset(), 0, 0, 0), layout.dataLine()));
    }

    private Piece guess(int source, Layout layout) {
        Input file = files.get(source);
        long cut = deal.cut(source, world.rank(), layout.dataOffset(), file.size());
        long start = cut == layout.dataOffset()
                ? cut
                : Piece.read(file, null, text -> Run.guessStart(text, layout.dialect(), cut));
        return count(new Piece(source, file, null, layout, new Run(start, 0, 0, 0), 0));
    }

    private Piece count(Piece piece) {
        return piece.with(scan(piece, world.rank(), piece.run().start()), piece.firstLine());
    }

    private Run scan(Piece piece, int rank, long start) {
        Layout layout = piece.layout();
        return Piece.read(
                piece.file(),
                piece.spooled(),
                text -> Run.scan(
                        text,
                        layout,
                        start,
                        deal.cut(piece.source(), rank + 1, layout.dataOffset(), text.end() - text.start())));
    }

    /** Receives this rank's piece of an earlier rank's spool, if {@code layout} is given, and sends out those of its own. */
    private void passOn(ByteRelay relay, @Nullable Layout layout, int source) {
        Piece last = pieces.isEmpty() ? null : pieces.getLast();
        var failures = new ArrayList<TesseraException>();
        if (layout != null) {
            attempt(failures, source, () -> pieces.addFirst(receive(relay, source, layout)));
        }
        if (last != null && last.spooled() != null) {
            Span text = last.spooled();
            Run run = last.run();
            for (int rank = world.rank() + 1; rank <= deal.lastReader(last.source()); rank++) {
                Run next = scan(last, rank, run.end());
                int to = rank;
                attempt(failures, last.source(), () -> relay.send(to, out -> copy(text, next, out)));
                run = next;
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

    private Piece receive(ByteRelay relay, int source, Layout layout) throws IOException {
        Input file = files.get(source);
        long start = spool.length();
        relay.receive(deal.owner(source), spool.appender());
        Span text = spool.since(start, file.name());
        return new Piece(source, file, text, layout, Run.scan(text, layout, 0, text.end() - text.start()), 0);
    }

    private static void copy(Span text, Run run, OutputStream out) throws IOException {
        var buffer = new byte[RELAY_BYTES];
        for (long at = run.start(); at < run.end(); at += RELAY_BYTES) {
            out.write(buffer, 0, text.read(text.start() + at, buffer, 0, (int) Math.min(RELAY_BYTES, run.end() - at)));
        }
    }

    /** Corrects the guesses until every rank starts where the one before it ends, then numbers the lines. */
    private void settle(boolean continuesFile, boolean guessed) {
        boolean moved;
        do {
            long[] ends = world.allgather(
                    pieces.isEmpty() ? 0 : pieces.getLast().run().end());
            moved = world.agree(() -> guessed && moveStart(ends[world.rank() - 1]));
        } while (world.any(moved));

        long[] lines =
                world.allgather(pieces.isEmpty() ? 0 : pieces.getLast().run().lines());
        if (continuesFile) {
            Piece first = pieces.getFirst();
            long before = Arrays.stream(lines, deal.owner(first.source()), world.rank())
                    .sum();
            pieces.set(0, first.with(first.run(), first.layout().dataLine() + before));
        }
    }

    private boolean moveStart(long start) {
        Piece first = pieces.getFirst();
        if (first.run().start() == start) {
            return false;
        }
        pieces.set(0, first.with(scan(first, world.rank(), start), 0));
        return true;
    }
}
