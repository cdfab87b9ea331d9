package tessera.jobs.apply;

import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Table;
import tessera.table.text.Excerpt;

/**
 * Finds the headers that a command repeats when it prints a table for each group. A row that spells the header is taken for
 * one, unless it could be data: in a lone column of text, if all names are numbers, or if the input has a row with the same
 * words. Then the number of such rows must tell which they are, or else the output is refused.
 */
final class RepeatedHeaders {
    private final Communicator world;
    private final Table joined;
    private final List<JoinedOutput> runs;

    /** The names that can only have been read as text. */
    private final List<String> words;

    private final BitSet suspects = new BitSet();

    private RepeatedHeaders(Table joined, List<JoinedOutput> runs) {
        this.joined = joined;
        this.runs = runs;
        world = joined.communicator();
        words = joined.names().stream().filter(GroupRange.DECIMAL.negate()).toList();
        runs.forEach(run -> suspects.set(run.firstRow(), run.firstRow() + run.rowCount()));
        joined.names().forEach(this::keepSuspectsThatSpell);
        runs.stream()
                .filter(run -> run.output().rowNames().isPresent())
                .forEach(run ->
                        run.rows().filter(row -> !run.rowName(row).isEmpty()).forEach(suspects::clear));
    }

    /** This rank's rows that are headers, given the runs that printed CSV. Collective. */
    static BitSet in(Table joined, List<JoinedOutput> runs) {
        var search = new RepeatedHeaders(joined, runs);
        return search.world.any(!search.suspects.isEmpty()) && search.areHeaders() ? search.suspects : new BitSet();
    }

    /** A name such as 2020 or 0.50 is read as a number where it recurs above numbers. */
    private void keepSuspectsThatSpell(String name) {
        Column column = joined.column(name);
        double number = GroupRange.DECIMAL.test(name) ? Double.parseDouble(name) : Double.NaN;
        for (int row = suspects.nextSetBit(0); row >= 0; row = suspects.nextSetBit(row + 1)) {
            suspects.set(
                    row,
                    column instanceof NumberColumn numbers
                            ? numbers.values()[row] == number
                            : name.equals(column.text(row)));
        }
    }

    private boolean areHeaders() {
        if (!inAllRuns(run -> run.output().rowNames().isEmpty())) {
            return true; // A row of data would have a name.
        }
        if (words.isEmpty()
                && inAllRuns(run -> !run.output().csv().orElseThrow().repeatsHeader())) {
            return false; // The numbers are equal, but are written otherwise.
        }
        boolean inInput = !inAllRuns(run -> inputRowsWithWords(run) == 0);
        if (!words.isEmpty() && !inInput && (joined.names().size() > 1 || !isLoneColumnText())) {
            return true;
        }
        boolean oneForEachGroup = inAllRuns(run -> count(run) == run.input().size() - 1 && leaveNoTableEmpty(run));
        boolean oneForEachInput = inInput && inAllRuns(run -> count(run) == inputRowsWithWords(run));
        if (oneForEachInput
                && (!oneForEachGroup
                        || inAllRuns(run -> run.rowCount() == run.input().rows().localRowCount()))) {
            return false;
        }
        if (oneForEachGroup && !oneForEachInput) {
            return true;
        }
        throw new TesseraException("The command's output has rows that are the same as its header, "
                + Excerpt.of(String.join(",", joined.names())) + ", and they may be data or repeated headers."
                + " Print the header only once, with a name that no value has.");
    }

    private boolean inAllRuns(Predicate<JoinedOutput> condition) {
        return world.all(runs.stream().allMatch(condition));
    }

    private long count(JoinedOutput run) {
        return run.rows().filter(suspects::get).count();
    }

    private boolean leaveNoTableEmpty(JoinedOutput run) {
        int last = run.firstRow() + run.rowCount() - 1;
        return run.rows()
                .filter(suspects::get)
                .noneMatch(row -> row == run.firstRow() || row == last || suspects.get(row + 1));
    }

    private boolean isLoneColumnText() {
        int[] others = IntStream.range(0, joined.localRowCount())
                .filter(row -> !suspects.get(row))
                .toArray();
        return CsvTypes.of(world, joined.columns().getFirst().take(others)).type() == ColumnType.TEXT;
    }

    private long inputRowsWithWords(JoinedOutput run) {
        Table input = run.input().rows();
        List<Column> texts = input.columns().stream()
                .filter(column -> column.type() == ColumnType.TEXT)
                .toList();
        return IntStream.range(0, words.isEmpty() ? 0 : input.localRowCount())
                .filter(row ->
                        words.stream().allMatch(word -> texts.stream().anyMatch(text -> word.equals(text.text(row)))))
                .count();
    }
}
