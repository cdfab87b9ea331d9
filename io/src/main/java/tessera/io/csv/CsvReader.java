package tessera.io.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.io.Input;
import tessera.io.ReadOptions;
import tessera.io.file.FileFailure;
import tessera.io.file.RankCapacity;
import tessera.table.Column;
import tessera.table.NumberColumn;
import tessera.table.Origins;
import tessera.table.Table;
import tessera.table.text.Excerpt;

/**
 * Reads CSV files as one table. A rank passes over its bytes twice: to count the rows, and to parse them. A column that
 * starts with numbers and turns out to be something else costs a third pass, shared by all such columns.
 */
final class CsvReader {

    private final Communicator world;
    private final List<Input> files;
    private final ReadOptions options;
    private final List<Piece> pieces;

    /** The layout of the first file that has one, and that file's name. */
    private final Layout layout;

    private final String firstFile;
    private final DecimalMarks marks;

    private CsvReader(Communicator world, List<Input> files, ReadOptions options, List<Piece> pieces) {
        this.world = world;
        this.files = files;
        this.options = options;
        this.pieces = pieces;
        int first = world.allreduce(pieces.isEmpty() ? world.size() : world.rank(), Op.MIN);
        if (first == world.size()) {
            throw new TesseraException(FileFailure.subject(files.getFirst().name()) + " is empty"
                    + (files.size() > 1 ? ", as are the other files." : "."));
        }
        layout = Layout.decode(world.broadcastStrings(
                pieces.isEmpty() ? List.of() : pieces.getFirst().layout().encode(), first));
        firstFile = files.get(
                        world.broadcast(pieces.isEmpty() ? 0 : pieces.getFirst().source(), first))
                .name();
        marks = new DecimalMarks(
                options.decimal(), layout.provenMark(), layout.dialect().separator());
    }

    /** Collective. Unless {@code typed}, all columns but those of plain numbers stay text. */
    static Table read(Communicator world, List<Input> files, ReadOptions options, boolean typed) {
        try (var spool = new Spool()) {
            return new CsvReader(world, files, options, Share.of(world, files, options, spool)).read(typed);
        } catch (IOException e) {
            throw FileFailure.reading(files.getFirst().name(), e);
        }
    }

    private Table read(boolean typed) {
        List<String> names = options.select(layout.columns());
        Set<String> text = options.text(layout.columns());
        var wordy = new HashSet<>(text);
        IntStream.range(0, layout.names().size())
                .filter(layout::isWordy)
                .forEach(j -> wordy.add(layout.names().get(j)));
        world.agree(() -> pieces.forEach(piece -> checkColumns(piece, names)));

        Parsed parsed = world.agree(() -> parse(names, wordy::contains));
        if (!options.keepOddRows()) {
            checkLastRows(parsed.lastRows);
        }
        Map<String, Column> columns = settleNumbers(names, parsed.cells);
        List<String> misjudged = names.stream()
                .filter(name -> !wordy.contains(name) && !columns.containsKey(name))
                .toList();
        if (!misjudged.isEmpty()) {
            misjudged.forEach(parsed.cells::remove);
            parsed.cells.putAll(world.agree(() -> parse(misjudged, _ -> true)).cells);
        }

        Table table = assemble(names, typed ? text : Set.copyOf(names), parsed, columns);
        if (!options.keepOddRows() && files.size() == 1) {
            SumRow.check(table, parsed.lastRows.stream().map(LastRow::row).findFirst(), firstFile);
        }
        return table;
    }

    /** Types the columns that are not yet settled, and lets go of the cells of each as soon as it is. Collective. */
    private Table assemble(List<String> names, Set<String> text, Parsed parsed, Map<String, Column> columns) {
        Table.Builder builder = Table.builder(world).rows(parsed.rows).origins(parsed.origins);
        // One message settles most text columns, which matters when there are thousands.
        int[] isText = names.stream()
                .mapToInt(name -> text.contains(name)
                                || (parsed.cells.get(name) instanceof Cells.Words words
                                        && ColumnTyper.startsWithText(words.spellings(), options))
                        ? 1
                        : 0)
                .toArray();
        world.allreduce(Slice.of(isText), Op.OR);
        for (int j = 0; j < names.size(); j++) {
            String name = names.get(j);
            if (parsed.cells.remove(name) instanceof Cells.Words words) {
                var typer = new ColumnTyper(world, name, words.codes(), words.spellings(), parsed.origins, options);
                columns.put(name, isText[j] == 1 ? typer.text() : typer.typed(marks));
            }
            builder.add(name, Objects.requireNonNull(columns.get(name)));
        }
        return builder.build();
    }

    /** Files may order their columns differently, and differ in those that are not read. */
    private void checkColumns(Piece piece, List<String> wanted) {
        List<String> columns = piece.layout().columns();
        boolean wantsAll = wanted.size() == layout.columns().size();
        Set<String> present = Set.copyOf(columns);
        Set<String> expected = Set.copyOf(wanted);
        wanted.stream().filter(name -> !present.contains(name)).findFirst().ifPresent(name -> {
            throw lacking(piece.file().name(), name, firstFile);
        });
        columns.stream()
                .filter(name -> wantsAll && !expected.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw lacking(firstFile, name, piece.file().name());
                });
    }

    private static TesseraException lacking(String file, String column, String otherFile) {
        return new TesseraException(FileFailure.subject(file) + " has no column '" + Excerpt.of(column) + "', which "
                + otherFile + " has. The files of one table need the same columns.");
    }

    private record LastRow(Piece piece, Row row) {}

    /** @param lastRows of each piece that has rows, if the piece may end its file */
    private record Parsed(Map<String, Cells> cells, int rows, Origins origins, List<LastRow> lastRows) {}

    private Parsed parse(List<String> names, Predicate<String> isWordy) {
        Map<String, Cells> cells = reserve(names, isWordy);
        var origins = new Origins.Builder(files.stream().map(Input::name).toList(), "line");
        var lastRows = new ArrayList<LastRow>();
        int rows = 0;
        for (Piece piece : pieces) {
            int firstRow = rows;
            rows += piece.read(text -> {
                var parser = new RowParser(piece, text, cells, firstRow, marks.likely());
                int count = parser.parse(options.skipLines(), origins);
                if (count > 0) {
                    lastRows.add(new LastRow(piece, parser.lastRow(text)));
                }
                return count;
            });
        }

        return new Parsed(cells, rows, origins.build(), lastRows);
    }

    private Map<String, Cells> reserve(List<String> names, Predicate<String> isWordy) {
        long rows = pieces.stream().mapToLong(piece -> piece.run().rows()).sum();
        long bytes = rows
                * names.stream()
                        .mapToLong(name -> isWordy.test(name) ? Integer.BYTES : Double.BYTES)
                        .sum();
        RankCapacity.require(firstFile, rows, (double) bytes, world.resources().heapBytes());
        var cells = new LinkedHashMap<String, Cells>();
        for (String name : names) {
            cells.put(
                    name,
                    isWordy.test(name)
                            ? new Cells.Words(new int[(int) rows], new Spellings())
                            : new Cells.Numbers(new double[(int) rows], new Spellings()));
        }
        return cells;
    }

    /** A piece's last row is its file's unless a later rank has rows of the same file. Collective. */
    private void checkLastRows(List<LastRow> lastRows) {
        int[] firstSources = world.allgather(
                lastRows.isEmpty() ? -1 : lastRows.getFirst().piece.source());
        world.agree(() -> {
            for (LastRow last : lastRows) {
                if (Arrays.stream(firstSources)
                        .skip(world.rank() + 1L)
                        .noneMatch(source -> source == last.piece.source())) {
                    OddRows.checkLast(
                            last.row, last.piece.layout(), last.piece.file().name(), options);
                }
            }
        });
    }

    /** Finishes the columns that began with numbers and hold, on all ranks, nothing that puts that in doubt. Collective. */
    private Map<String, Column> settleNumbers(List<String> names, Map<String, Cells> cells) {
        var sound = new int[names.size()];
        Arrays.setAll(sound, j -> cells.get(names.get(j)) instanceof Cells.Numbers numbers && resolve(numbers) ? 1 : 0);
        world.allreduce(Slice.of(sound), Op.AND);
        var columns = new HashMap<String, Column>();
        for (int j = 0; j < sound.length; j++) {
            if (sound[j] == 1 && cells.get(names.get(j)) instanceof Cells.Numbers numbers) {
                columns.put(names.get(j), NumberColumn.of(numbers.values()));
            }
        }
        return columns;
    }

    /** Fills in the odd fields, if each is missing or has just one reading, under the mark that the plain ones had. */
    private boolean resolve(Cells.Numbers numbers) {
        char likely = marks.likely();
        char mark = likely == PlainNumber.NO_MARK ? '.' : likely;
        var byCode = new double[numbers.spellings().size()];
        for (int code = 0; code < byCode.length; code++) {
            String text = numbers.spellings().text(code);
            byCode[code] = Double.NaN;
            if (!CellText.isMissingNumber(text, options.missing())) {
                byCode[code] = NumberText.parse(text, mark);
                double other = NumberText.parse(text, NumberText.otherMark(mark));
                boolean isClear = options.decimal().isPresent() || Double.isNaN(other) || other == byCode[code];
                if (Double.isNaN(byCode[code]) || !isClear || NumberText.isFragile(text)) {
                    return false;
                }
            }
        }
        numbers.resolve(byCode);
        return true;
    }
}
