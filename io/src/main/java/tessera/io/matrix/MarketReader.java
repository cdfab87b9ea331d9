package tessera.io.matrix;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.comm.text.Phase;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;
import tessera.io.Input;
import tessera.io.binary.FileKind;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.FileKind.Reading;
import tessera.io.file.FileBytes;
import tessera.io.file.FileFailure;
import tessera.io.matrix.MarketHeader.Symmetry;
import tessera.io.matrix.MarketText.Chunk;

/**
 * Reads a Matrix Market file in rounds. In each, the ranks parse neighbouring byte ranges and send the entries to their
 * owners. Entries therefore arrive in the file's order, and repeated ones add up to the same bits on any layout. A stream
 * or a gzip file has no ranges, so rank 0 parses it, a round's worth at a time.
 */
final class MarketReader {
    private static final FileKind MARKET = new FileKind("a Matrix Market file");
    private static final int CHUNK_BYTES = 1 << 20;

    private final Communicator world;
    private final Input file;
    private final MarketHeader header;
    private final DdMatrix matrix;
    private final EntryExchange entries;
    private long nextLine;
    private long listed;

    /** Of the lines that this rank parsed, the first with an entry above the diagonal, and the first with one below. */
    private final long[] firstLineOnSide = {Long.MAX_VALUE, Long.MAX_VALUE};

    private MarketReader(Grid grid, Input file, List<String> head) {
        this.world = grid.world();
        this.file = file;
        long sizesLine = Long.parseLong(head.get(2));
        nextLine = sizesLine + 1;
        header = MARKET.guard(file.name(), () -> MarketHeader.parse(head.get(0), head.get(1), sizesLine));
        if (hasRanges(file) && header.entries() > file.size() / 2) {
            throw FileFailure.reading(file.name(), cutShort("has only " + count(file.size()) + " bytes"));
        }
        matrix = DdMatrix.zeros(grid, header.rows(), header.cols());
        entries = new EntryExchange(matrix);
    }

    /** Collective. */
    static DdMatrix read(Grid grid, Input file) {
        Communicator world = grid.world();
        try (@Nullable MarketText text = agree(world, file, () -> world.rank() == 0 ? new MarketText(file) : null)) {
            List<String> head =
                    world.broadcastStrings(agree(world, file, () -> text == null ? List.of() : text.header()), 0);
            var reader = new MarketReader(grid, file, head);
            if (hasRanges(file)) {
                reader.readRanges(Long.parseLong(head.get(3)));
            } else {
                try (var _ = Phase.of("", Phase.Counted.BYTES, file.size())) {
                    reader.readStream(text);
                }
            }
            return agree(world, file, reader.checked());
        } catch (IOException e) {
            throw FileFailure.reading(file.name(), e);
        }
    }

    private static boolean hasRanges(Input file) {
        return !file.isStream() && !MarketText.isGzip(file);
    }

    private void readRanges(long start) throws IOException {
        int length = Math.clamp(Math.ceilDiv(file.size() - start, world.size()), 1, CHUNK_BYTES);
        try (FileBytes bytes = agree(world, file, () -> new FileBytes(file.path(), file.size()));
                var phase = Phase.of("", Phase.Counted.BYTES, file.size())) {
            for (long round = start; round < file.size(); round += (long) length * world.size()) {
                phase.reach(round);
                long from = round + (long) length * world.rank();
                take(agree(world, file, () -> MarketText.range(bytes, from, length)));
            }
        }
    }

    private void readStream(@Nullable MarketText text) {
        for (long sinceEntry = 0; sinceEntry <= MarketText.MAX_COMMENT_BYTES; ) {
            Chunk chunk = agree(world, file, () -> text == null ? Chunk.EMPTY : text.next(CHUNK_BYTES));
            if (!world.any(chunk.to() > 0)) {
                return;
            }
            long before = listed;
            take(chunk);
            sinceEntry = listed > before ? 0 : sinceEntry + CHUNK_BYTES;
        }
        throw FileFailure.reading(file.name(), MarketText.tooManyComments());
    }

    private void take(Chunk chunk) {
        long[] before = tally(chunk);
        long[] all = before.clone();
        world.exclusiveScan(Slice.of(before), Op.SUM);
        world.allreduce(Slice.of(all), Op.SUM);
        MarketTokenizer lines = chunk.lines(nextLine + before[0]);
        long first = listed + before[1];
        agree(world, file, () -> header.coordinate() ? parseCoordinates(lines, first) : parseArray(lines, first));
        entries.deliver(/* sum= */ !header.pattern());
        nextLine += all[0];
        listed += all[1];
    }

    /** The numbers of line ends and of entries in a chunk. */
    private long[] tally(Chunk chunk) {
        MarketTokenizer lines = chunk.lines(0);
        long count = 0;
        for (long last = -1; lines.nextWord(); last = lines.line()) {
            count += header.coordinate() && lines.line() == last ? 0 : 1;
        }
        return new long[] {lines.line(), count};
    }

    private MarketTokenizer parseCoordinates(MarketTokenizer lines, long first) throws Fault {
        for (long entry = first; lines.nextWord(); entry++) {
            requireAnnounced(lines, entry);
            long row = lines.index(header.rows(), "row");
            long col = advance(lines, true).index(header.cols(), "column");
            double value = header.pattern() ? 1 : advance(lines, true).number();
            advance(lines, false);
            if (row != col) {
                firstLineOnSide[row < col ? 0 : 1] = Math.min(firstLineOnSide[row < col ? 0 : 1], lines.line());
            } else if (header.symmetry() == Symmetry.SKEW && value != 0) {
                throw lines.fault("is on the diagonal, which is zero in a skew-symmetric matrix");
            }
            add(row, col, value);
        }
        return lines;
    }

    private MarketTokenizer advance(MarketTokenizer lines, boolean wordExpected) throws Fault {
        if (lines.nextWordInLine() != wordExpected) {
            throw lines.fault("should hold " + (header.pattern() ? "a row and a column" : "a row, a column and a value")
                    + ", but has " + (wordExpected ? "less" : "more"));
        }
        return lines;
    }

    private MarketTokenizer parseArray(MarketTokenizer lines, long first) throws Fault {
        boolean isVector = header.rows() == 1 || header.cols() == 1;
        long col = header.columnOf(first);
        long row = header.top(col) + first - header.entriesBefore(col);
        for (long entry = first; lines.nextWord(); entry++) {
            requireAnnounced(lines, entry);
            add(row++, col, lines.number());
            if (!isVector && lines.nextWordInLine()) {
                throw lines.fault("holds several values, which could be a row or part of a column. List the columns one"
                        + " after another with one value on each line, or save the matrix as CSV");
            }
            if (row == header.rows()) {
                row = header.top(++col);
            }
        }
        return lines;
    }

    private void requireAnnounced(MarketTokenizer lines, long entry) throws Fault {
        if (entry >= header.entries()) {
            throw lines.fault("goes on after the " + count(header.entries()) + " entries that the header announces");
        }
    }

    private void add(long i, long j, double value) {
        entries.add(i, j, value);
        if (i != j && header.symmetry() != Symmetry.GENERAL) {
            entries.add(j, i, header.symmetry() == Symmetry.SKEW ? -value : value);
        }
    }

    /** Collective. Returns a step that checks the file as a whole, and then gives the matrix. */
    private Reading<DdMatrix> checked() {
        world.allreduce(Slice.of(firstLineOnSide), Op.MIN);
        return () -> {
            if (listed < header.entries()) {
                throw cutShort("lists only " + count(listed));
            }
            if (header.symmetry() != Symmetry.GENERAL
                    && Math.max(firstLineOnSide[0], firstLineOnSide[1]) < Long.MAX_VALUE) {
                throw new Fault("its first line says that it lists one triangle, but line " + firstLineOnSide[0]
                        + " is above the diagonal and line " + firstLineOnSide[1]
                        + " below. If it lists both, change that line's last word to 'general'");
            }
            return matrix;
        };
    }

    private Fault cutShort(String evidence) {
        return new Fault("its header announces " + count(header.entries()) + " entries, but it " + evidence
                + ". The file was cut short or is damaged");
    }

    private static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    private static <T extends @Nullable Object> T agree(Communicator world, Input file, Reading<T> step) {
        return world.agree(() -> MARKET.guard(file.name(), step));
    }
}
