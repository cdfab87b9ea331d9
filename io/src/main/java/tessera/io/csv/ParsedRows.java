package tessera.io.csv;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.text.Phase;
import tessera.io.Input;
import tessera.io.ReadOptions;
import tessera.io.file.RankCapacity;
import tessera.table.Column;
import tessera.table.NumberColumn;
import tessera.table.Origins;
import tessera.table.Pieces;
import tessera.table.Spool;
import tessera.table.TextColumn;
import tessera.table.store.PieceSize;

/**
 * One pass over a rank's splits, into memory or piece by piece into a {@link Spool}. Columns of plain numbers are then finished,
 * and the others wait as {@link Fields} for their type.
 */
final class ParsedRows {
    /**
     * What all passes of one attempt share.
     *
     * @param whole whether the rows stay in memory
     * @param kept takes what the table will keep
     * @param temporary takes the fields that are not yet typed
     */
    record Source(
            Communicator world,
            List<Input> files,
            List<InputSplit> splits,
            ReadOptions options,
            FileLayout layout,
            int rows,
            boolean whole,
            Spool kept,
            Spool temporary) {}

    final Map<String, Pieces<Column>> numbers = new HashMap<>();
    final Map<String, Pieces<Fields>> words = new HashMap<>();

    /** The columns that began with numbers, and hold something else on this rank. */
    final Set<String> misjudged = new HashSet<>();

    final List<LastRows.OfSplit> lastRows = new ArrayList<>();
    final Origins origins;

    private final Source source;
    private final DecimalMark mark;
    private final long pieceBytes;

    /** The split that is being read, and what is left of it. */
    private int current;

    private @Nullable InputSplit rest;

    /** Collective. Throws {@link RankCapacity.Exceeded} on all ranks if whole rows do not fit. */
    static ParsedRows of(Source source, List<String> names, Predicate<String> isWordy, DecimalMark mark) {
        long wordy = names.stream().filter(isWordy).count();
        long plain = names.size() - wordy;
        if (!source.whole) {
            RankCapacity.requireScratch(source.world, source.files.getFirst().name(), source.rows, plain, wordy);
        } else if (!PieceSize.fitsWhole(
                source.world, RankCapacity.bytes(source.rows, plain, wordy) + originBytes(source.splits))) {
            throw new RankCapacity.Exceeded();
        }
        int pieceRows = source.whole
                ? source.rows
                : PieceSize.rows(source.world, (double) (Double.BYTES * plain + PieceSize.BYTES_PER_STRING * wordy));
        try (var _ = Phase.of("parsing", Phase.Counted.ROWS, source.rows)) {
            return RankCapacity.agree(source.world, () -> new ParsedRows(source, names, isWordy, mark, pieceRows));
        }
    }

    /** A row that does not stand on the line after the last one has an origin of its own, in arrays that grow. */
    private static double originBytes(List<InputSplit> splits) {
        return splits.stream()
                .map(InputSplit::range)
                .mapToDouble(range -> 36.0 * (double) Math.min(range.rows(), range.lines() - range.rows()))
                .sum();
    }

    private ParsedRows(Source source, List<String> names, Predicate<String> isWordy, DecimalMark mark, int pieceRows) {
        this.source = source;
        this.mark = mark;
        // Plain numbers take the same room however they are spelled.
        pieceBytes =
                source.whole || names.stream().noneMatch(isWordy) ? Long.MAX_VALUE : PieceSize.bytes(source.world) / 3;
        var writers = new HashMap<String, Spool.Writer>();
        names.forEach(name -> writers.put(name, (isWordy.test(name) ? source.temporary : source.kept).column()));
        Spool.Writer runs = source.kept.column();
        IntStream.Builder sizes = IntStream.builder();
        Origins last;
        int left = source.rows;
        do {
            int capacity = Math.min(left, pieceRows);
            Map<String, ColumnBuffer> cells = reserve(names, isWordy, capacity);
            var lines =
                    new Origins.Builder(source.files.stream().map(Input::name).toList(), "line");
            int rows = fill(cells, lines, capacity);
            cells.forEach((name, buffer) -> keep(name, buffer, rows, Objects.requireNonNull(writers.get(name))));
            last = lines.build();
            runs.add(last.toRuns());
            sizes.add(rows);
            left -= rows;
        } while (left > 0);
        Pieces<Pieces.Range> layout = source.whole ? Pieces.whole(source.rows) : Pieces.ofSizes(sizes.build());
        origins = last.withRuns(runs.finish(layout));
        writers.forEach((name, writer) -> {
            if (isWordy.test(name)) {
                words.computeIfAbsent(
                        name,
                        _ -> writer.finish(layout)
                                .map(TextColumn.class::cast)
                                .map(text -> new Fields(text.codes(), text.dictionary())));
            } else if (!misjudged.contains(name)) {
                numbers.put(name, writer.finish(layout));
            }
        });
    }

    private Map<String, ColumnBuffer> reserve(List<String> names, Predicate<String> isWordy, int rows) {
        Set<String> verbatim = source.options.verbatim(source.layout.columns());
        IntConsumer memory = source.whole ? RankCapacity.textInMemory(source.world) : _ -> {};
        var cells = new LinkedHashMap<String, ColumnBuffer>();
        for (String name : names) {
            cells.put(
                    name,
                    isWordy.test(name)
                            ? new ColumnBuffer.Words(new int[rows], new Spellings(memory), verbatim.contains(name))
                            : new ColumnBuffer.Numbers(new double[rows], new Spellings(memory)));
        }
        return cells;
    }

    /** Parses the rows of the next piece, and returns their number. */
    private int fill(Map<String, ColumnBuffer> cells, Origins.Builder lines, int capacity) {
        int rows = 0;
        for (long bytesLeft = pieceBytes; current < source.splits.size(); current++) {
            InputSplit split = rest != null ? rest : source.splits.get(current);
            int firstRow = rows;
            long mostBytes = bytesLeft;
            rows += split.read(text -> {
                var parser = new RowParser(split, text, cells, firstRow, mark.forPlainNumbers());
                int count = parser.parse(source.options.skipLines(), lines, capacity, mostBytes);
                rest = parser.rest().orElse(null);
                if (count > 0 && rest == null) {
                    lastRows.add(new LastRows.OfSplit(
                            source.splits.get(current), parser.lastRow(text, source.options.missing())));
                }
                return count;
            });
            if (rest != null) {
                break;
            }
            bytesLeft -= split.range().length();
        }
        return rows;
    }

    private void keep(String name, ColumnBuffer buffer, int rows, Spool.Writer writer) {
        switch (buffer) {
            case ColumnBuffer.Words cells
            when source.whole ->
                words.put(
                        name,
                        Pieces.of(new Fields(cells.codes(), cells.spellings().texts()), rows));
            case ColumnBuffer.Words cells ->
                writer.add(TextColumn.ofCodes(
                        Arrays.copyOf(cells.codes(), rows), cells.spellings().texts()));
            case ColumnBuffer.Numbers cells when misjudged.contains(name) || !resolve(cells) -> misjudged.add(name);
            case ColumnBuffer.Numbers cells ->
                writer.add(NumberColumn.of(
                        rows == cells.values().length ? cells.values() : Arrays.copyOf(cells.values(), rows)));
        }
    }

    /** Fills in the odd fields, if each is missing or has just one reading, under the mark that the plain ones had. */
    private boolean resolve(ColumnBuffer.Numbers cells) {
        char presumed = mark.presumed();
        var byCode = new double[cells.spellings().size()];
        for (int code = 0; code < byCode.length; code++) {
            String text = cells.spellings().text(code);
            byCode[code] = Double.NaN;
            if (!CellText.isMissingNumber(text, source.options.missing())) {
                byCode[code] = NumberText.parse(text, presumed);
                double other = NumberText.parse(text, NumberText.otherMark(presumed));
                boolean isClear = mark.isStated() || Double.isNaN(other) || other == byCode[code];
                if (Double.isNaN(byCode[code]) || !isClear || NumberText.isFragile(text)) {
                    return false;
                }
            }
        }
        cells.resolve(byCode);
        return true;
    }

    /** Lets go of the columns, before another pass takes their memory. */
    void clear() {
        numbers.clear();
        words.clear();
    }
}
