package tessera.io.csv;

import java.io.IOException;
import java.util.ArrayList;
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
    private final List<InputSplit> splits;

    /** The layout of the first file that has one, and that file's name. */
    private final FileLayout layout;

    private final String firstFile;

    private CsvReader(Communicator world, List<Input> files, ReadOptions options, List<InputSplit> splits) {
        this.world = world;
        this.files = files;
        this.options = options;
        this.splits = splits;
        int first = world.allreduce(splits.isEmpty() ? world.size() : world.rank(), Op.MIN);
        if (first == world.size()) {
            throw new TesseraException(FileFailure.subject(files.getFirst().name()) + " is empty"
                    + (files.size() > 1 ? ", as are the other files." : "."));
        }
        layout = FileLayout.decode(world.broadcastStrings(
                splits.isEmpty() ? List.of() : splits.getFirst().layout().encode(), first));
        firstFile = files.get(
                        world.broadcast(splits.isEmpty() ? 0 : splits.getFirst().source(), first))
                .name();
    }

    /** Collective. Unless {@code typed}, all columns but those of plain numbers stay text. */
    static Table read(Communicator world, List<Input> files, ReadOptions options, boolean typed) {
        try (var spool = new TextSpool()) {
            var reader = new CsvReader(world, files, options, FileSplitter.of(world, files, options, spool));
            return reader.read(typed);
        } catch (IOException e) {
            throw FileFailure.reading(files.getFirst().name(), e);
        }
    }

    private Table read(boolean typed) {
        List<String> names = options.select(layout.columns());
        world.agree(() -> splits.forEach(split -> checkColumns(split, names)));
        Set<String> text = options.text(layout.columns());
        Set<String> wordy = new HashSet<>(text);
        wordy.addAll(options.numbers(layout.columns()));
        IntStream.range(0, layout.names().size())
                .filter(layout::isWordy)
                .forEach(j -> wordy.add(layout.names().get(j)));

        DecimalMark mark = decimalMark(layout.decimalMark());
        Parsed parsed = parseAll(names, wordy, mark);
        // Values below the sample may call for the other mark. All columns then have a say, whichever are read.
        boolean wasSampled = mark.isKnown();
        List<String> unjudged = names.stream()
                .filter(name -> !text.contains(name) && !(wasSampled && wordy.contains(name)))
                .toList();
        if (!mark.isStated() && !mark.isPresumed(neededMark(unjudged, parsed))) {
            parsed.cells.clear();
            List<String> all = layout.columns().stream()
                    .filter(name -> !text.contains(name))
                    .toList();
            mark = decimalMark(neededMark(all, parse(all, _ -> true, mark)));
            parsed = parseAll(names, wordy, mark);
        }
        mark.checkFiles(world, splits);
        if (!options.keepOddRows()) {
            LastRows.check(world, parsed.lastRows, mark.presumed(), options);
        }
        options.reportLayout(layout.summary(mark));
        return assemble(names, typed ? text : Set.copyOf(names), parsed, mark);
    }

    private DecimalMark decimalMark(char mark) {
        return new DecimalMark(
                mark, options.decimal().isPresent(), layout.dialect().separator());
    }

    /** The decimal mark that these columns need, of those that were parsed as words. Collective. */
    private char neededMark(List<String> names, Parsed parsed) {
        var misfits = new long[2 * names.size()];
        for (int j = 0; j < names.size(); j++) {
            if (parsed.cells.get(names.get(j)) instanceof ColumnBuffer.Words words) {
                ColumnTyper.countMisfits(words, options, misfits, 2 * j);
            }
        }
        world.allreduce(Slice.of(misfits), Op.SUM);
        return DecimalMark.needed(misfits, layout.dialect().separator());
    }

    /** Types the columns of words, and lets go of the buffer of each as soon as it is typed. Collective. */
    private Table assemble(List<String> names, Set<String> text, Parsed parsed, DecimalMark mark) {
        Table.Builder table = Table.builder(world).rows(parsed.rows).origins(parsed.origins);
        Set<String> quantities = options.numbers(layout.columns());
        // One message settles most text columns, which matters when there are thousands.
        int[] isText = names.stream()
                .mapToInt(name -> text.contains(name)
                                || (parsed.cells.get(name) instanceof ColumnBuffer.Words words
                                        && ColumnTyper.startsWithText(words.spellings(), options))
                        ? 1
                        : 0)
                .toArray();
        world.allreduce(Slice.of(isText), Op.OR);
        for (int j = 0; j < names.size(); j++) {
            String name = names.get(j);
            table.add(
                    name,
                    switch (Objects.requireNonNull(parsed.cells.remove(name))) {
                        case ColumnBuffer.Numbers numbers -> NumberColumn.of(numbers.values());
                        case ColumnBuffer.Words words -> {
                            var typer = new ColumnTyper(
                                    world, name, words.codes(), words.spellings(), parsed.origins, options);
                            yield quantities.contains(name)
                                    ? typer.withoutUnit(mark)
                                    : isText[j] == 1 ? typer.text() : typer.typed(mark);
                        }
                    });
        }
        return table.build();
    }

    /** Files may order their columns differently, and differ in those that are not read. */
    private void checkColumns(InputSplit split, List<String> wanted) {
        List<String> columns = split.layout().columns();
        boolean wantsAll = wanted.size() == layout.columns().size();
        Set<String> present = Set.copyOf(columns);
        Set<String> expected = Set.copyOf(wanted);
        wanted.stream().filter(name -> !present.contains(name)).findFirst().ifPresent(name -> {
            throw lacking(split.file().name(), name, firstFile);
        });
        columns.stream()
                .filter(name -> wantsAll && !expected.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw lacking(firstFile, name, split.file().name());
                });
    }

    private static TesseraException lacking(String file, String column, String otherFile) {
        return new TesseraException(FileFailure.subject(file) + " has no column '" + Excerpt.of(column) + "', which "
                + otherFile + " has. The files of one table need the same columns.");
    }

    private record Parsed(
            Map<String, ColumnBuffer> cells, int rows, Origins origins, List<LastRows.OfSplit> lastRows) {}

    /** Parses as words both the wordy columns and any that began with numbers and hold something else. Collective. */
    private Parsed parseAll(List<String> names, Set<String> wordy, DecimalMark mark) {
        Parsed parsed = parse(names, wordy::contains, mark);
        int[] isOdd = names.stream()
                .mapToInt(name ->
                        parsed.cells.get(name) instanceof ColumnBuffer.Numbers numbers && !resolve(numbers, mark)
                                ? 1
                                : 0)
                .toArray();
        world.allreduce(Slice.of(isOdd), Op.OR);
        List<String> misjudged = IntStream.range(0, isOdd.length)
                .filter(j -> isOdd[j] == 1)
                .mapToObj(names::get)
                .toList();
        if (!misjudged.isEmpty()) {
            misjudged.forEach(parsed.cells::remove);
            parsed.cells.putAll(parse(misjudged, _ -> true, mark).cells);
        }
        return parsed;
    }

    /** Collective. */
    private Parsed parse(List<String> names, Predicate<String> isWordy, DecimalMark mark) {
        return world.agree(() -> {
            Map<String, ColumnBuffer> cells = reserve(names, isWordy);
            var origins = new Origins.Builder(files.stream().map(Input::name).toList(), "line");
            var lastRows = new ArrayList<LastRows.OfSplit>();
            int rows = 0;
            for (InputSplit split : splits) {
                int firstRow = rows;
                rows += split.read(text -> {
                    var parser = new RowParser(split, text, cells, firstRow, mark.forPlainNumbers());
                    int count = parser.parse(options.skipLines(), origins);
                    if (count > 0) {
                        lastRows.add(new LastRows.OfSplit(split, parser.lastRow(text, options.missing())));
                    }
                    return count;
                });
            }
            return new Parsed(cells, rows, origins.build(), lastRows);
        });
    }

    private Map<String, ColumnBuffer> reserve(List<String> names, Predicate<String> isWordy) {
        long rows = splits.stream().mapToLong(split -> split.range().rows()).sum();
        long bytes = rows
                * names.stream()
                        .mapToLong(name -> isWordy.test(name) ? Integer.BYTES : Double.BYTES)
                        .sum();
        RankCapacity.require(firstFile, rows, (double) bytes, world.resources().heapBytes());
        Set<String> verbatim = options.verbatim(layout.columns());
        var cells = new LinkedHashMap<String, ColumnBuffer>();
        for (String name : names) {
            cells.put(
                    name,
                    isWordy.test(name)
                            ? new ColumnBuffer.Words(new int[(int) rows], new Spellings(), verbatim.contains(name))
                            : new ColumnBuffer.Numbers(new double[(int) rows], new Spellings()));
        }
        return cells;
    }

    /** Fills in the odd fields, if each is missing or has just one reading, under the mark that the plain ones had. */
    private boolean resolve(ColumnBuffer.Numbers numbers, DecimalMark decimal) {
        char mark = decimal.presumed();
        var byCode = new double[numbers.spellings().size()];
        for (int code = 0; code < byCode.length; code++) {
            String text = numbers.spellings().text(code);
            byCode[code] = Double.NaN;
            if (!CellText.isMissingNumber(text, options.missing())) {
                byCode[code] = NumberText.parse(text, mark);
                double other = NumberText.parse(text, NumberText.otherMark(mark));
                boolean isClear = decimal.isStated() || Double.isNaN(other) || other == byCode[code];
                if (Double.isNaN(byCode[code]) || !isClear || NumberText.isFragile(text)) {
                    return false;
                }
            }
        }
        numbers.resolve(byCode);
        return true;
    }
}
