package tessera.io.csv;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.comm.text.Phase;
import tessera.io.Input;
import tessera.io.ReadOptions;
import tessera.io.file.FileFailure;
import tessera.io.file.RankCapacity;
import tessera.table.Column;
import tessera.table.Pieces;
import tessera.table.Spool;
import tessera.table.Table;
import tessera.table.store.PieceSize;
import tessera.table.text.Excerpt;

/**
 * Reads CSV files as one table. A rank passes over its bytes twice: to count the rows, and to parse them. A column that
 * starts with numbers and turns out to be something else costs a third pass, shared by all such columns. Rows
 * that turn out not to fit in memory are read again, in pieces.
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
        int rows = RankCapacity.rows(
                world,
                firstFile,
                splits.stream().mapToLong(split -> split.range().rows()).sum());
        try {
            return read(names, typed, rows, true);
        } catch (RankCapacity.Exceeded _) {
            return read(names, typed, rows, false);
        }
    }

    private Table read(List<String> names, boolean typed, int rows, boolean whole) {
        var kept = new Spool(rows, whole);
        try (var temporary = new Spool(rows, whole)) {
            return read(
                    new ParsedRows.Source(world, files, splits, options, layout, rows, whole, kept, temporary),
                    names,
                    typed);
        } catch (TesseraException e) {
            kept.close();
            throw e;
        }
    }

    private Table read(ParsedRows.Source source, List<String> names, boolean typed) {
        Set<String> text = options.text(layout.columns());
        Set<String> wordy = new HashSet<>(text);
        wordy.addAll(options.numbers(layout.columns()));
        IntStream.range(0, layout.names().size())
                .filter(layout::isWordy)
                .forEach(j -> wordy.add(layout.names().get(j)));

        DecimalMark mark = decimalMark(layout.decimalMark());
        ParsedRows parsed = parseAll(source, names, wordy, mark);
        // Values below the sample may call for the other mark. All columns then have a say, whichever are read.
        boolean wasSampled = mark.isKnown();
        List<String> unjudged = names.stream()
                .filter(name -> !text.contains(name) && !(wasSampled && wordy.contains(name)))
                .toList();
        if (!mark.isStated() && (mark.mayBeOfLists() || !mark.isPresumed(neededMark(unjudged, parsed)))) {
            parsed.clear();
            List<String> all = layout.columns().stream()
                    .filter(name -> !text.contains(name))
                    .toList();
            mark = decimalMark(neededMark(all, ParsedRows.of(source, all, _ -> true, mark)));
            parsed = parseAll(source, names, wordy, mark);
        }
        mark.checkFiles(world, splits);
        if (!options.keepOddRows()) {
            LastRows.check(world, parsed.lastRows, mark.presumed(), options);
        }
        return assemble(source, names, typed ? text : Set.copyOf(names), parsed, mark);
    }

    private DecimalMark decimalMark(char mark) {
        return new DecimalMark(
                mark, options.decimal().isPresent(), layout.dialect().separator());
    }

    /** The decimal mark that these columns need, of those that were parsed as words. Collective. */
    private char neededMark(List<String> names, ParsedRows parsed) {
        var misfits = new long[2 * names.size()];
        for (int j = 0; j < names.size(); j++) {
            Pieces<Fields> words = parsed.words.get(names.get(j));
            for (int k = 0;
                    words != null && k < words.count() && (misfits[2 * j] == 0 || misfits[2 * j + 1] == 0);
                    k++) {
                ColumnTyper.countMisfits(words.get(k), options, misfits, 2 * j);
            }
        }
        world.allreduce(Slice.of(misfits), Op.SUM);
        return DecimalMark.needed(misfits, layout.dialect().separator());
    }

    /** Types the columns of words, and lets go of the buffer of each as soon as it is typed. Collective. */
    private Table assemble(
            ParsedRows.Source source, List<String> names, Set<String> text, ParsedRows parsed, DecimalMark mark) {
        Set<String> quantities = options.numbers(layout.columns());
        // One message settles most text columns, which matters when there are thousands.
        Set<String> isText = onAnyRank(
                names,
                name -> parsed.words.containsKey(name)
                        && (text.contains(name) || ColumnTyper.startsWithText(parsed.words.get(name), options)));
        // A column that is no text doubles in size, and one at a time is also held as it was.
        int growing = parsed.words.size() - isText.size();
        if (source.whole()
                && growing > 0
                && !PieceSize.fitsWhole(world, RankCapacity.bytes(source.rows(), 0, growing + 2L))) {
            throw new RankCapacity.Exceeded();
        }
        options.reportLayout(layout.summary(mark));
        Table.Builder table = Table.builder(world).rows(source.rows()).origins(parsed.origins);
        try (var phase = Phase.steps("column", names.size())) {
            for (String name : names) {
                phase.next();
                Pieces<Fields> words = parsed.words.remove(name);
                if (words == null) {
                    table.add(name, Objects.requireNonNull(parsed.numbers.get(name)));
                    continue;
                }
                var typer = new ColumnTyper(world, name, words, parsed.origins, options);
                Pieces<Column> column = quantities.contains(name)
                        ? typer.withoutUnit(mark)
                        : isText.contains(name) ? typer.text() : typer.typed(mark);
                table.add(
                        name,
                        source.whole()
                                ? column
                                : world.agree(() -> source.kept().keep(column)));
            }
        }
        return table.build();
    }

    /** The names that pass a test on some rank. Collective. */
    private Set<String> onAnyRank(List<String> names, Predicate<String> test) {
        int[] passes = names.stream().mapToInt(name -> test.test(name) ? 1 : 0).toArray();
        world.allreduce(Slice.of(passes), Op.OR);
        return IntStream.range(0, passes.length)
                .filter(j -> passes[j] == 1)
                .mapToObj(names::get)
                .collect(Collectors.toSet());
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

    /** Parses as words both the wordy columns and any that began with numbers and hold something else. Collective. */
    private ParsedRows parseAll(ParsedRows.Source source, List<String> names, Set<String> wordy, DecimalMark mark) {
        ParsedRows parsed = ParsedRows.of(source, names, wordy::contains, mark);
        Set<String> misjudged = onAnyRank(names, parsed.misjudged::contains);
        if (!misjudged.isEmpty()) {
            parsed.numbers.keySet().removeAll(misjudged);
            parsed.words.putAll(ParsedRows.of(
                            source, names.stream().filter(misjudged::contains).toList(), _ -> true, mark)
                    .words);
        }
        return parsed;
    }
}
