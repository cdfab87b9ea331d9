package tessera.jobs.apply;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.io.Tables;
import tessera.table.Table;
import tessera.table.TextColumn;

/**
 * Decides what becomes of a first column without a name. R's tapply and rowsum put the groups' keys there, and other
 * functions the names of coefficients; those are kept. It is dropped only where it is the index that R and pandas make up,
 * which says nothing and would differ with the number of ranks.
 */
final class RowNames {
    private static final Predicate<String> WHOLE_NUMBER =
            Pattern.compile("0|[1-9][0-9]{0,8}").asMatchPredicate();

    private final Communicator world;
    private final Table joined;
    private final List<JoinedOutput> runs;
    private final BitSet headers;
    private final List<String> printedKeys;
    private final List<String> unprintedKeys;

    /** The name of each of this rank's rows, or null. */
    private final @Nullable String[] names;

    /** @param headers this rank's rows that are repeated headers */
    RowNames(Table joined, List<String> keys, List<JoinedOutput> runs, BitSet headers) {
        this.joined = joined;
        this.runs = runs;
        this.headers = headers;
        world = joined.communicator();
        printedKeys = keys.stream().filter(joined.names()::contains).toList();
        unprintedKeys = keys.stream().filter(key -> !printedKeys.contains(key)).toList();
        names = new String[joined.localRowCount()];
        runs.forEach(run ->
                run.rows().filter(row -> !run.rowName(row).isEmpty()).forEach(row -> names[row] = run.rowName(row)));
    }

    /** The column, once {@link #columnName} has given it a name. */
    TextColumn column() {
        return TextColumn.of(names);
    }

    /** The name under which the column is kept, or empty if there is none or it is dropped. Collective. */
    Optional<String> columnName() {
        if (inAllRuns(run -> run.output().rowNames().isEmpty())) {
            return Optional.empty();
        }
        boolean mayBeIndex = inAllRuns(this::isIndex);
        // Keys 1, 2, 3 look like an index. They are taken for keys if every group has its row.
        Optional<String> key =
                unprintedKey((values, found) -> mayBeIndex ? values.equals(found) : values.containsAll(found));
        if (key.isPresent() || (mayBeIndex && unprintedKeys.isEmpty())) {
            return key;
        }
        if (mayBeIndex) {
            countThroughAllRuns();
            key = unprintedKey(Set::equals);
            if (key.isPresent() || !mayBeKeysOfSomeGroups()) {
                return key;
            }
        }
        String name = Tables.ROW_NAMES;
        while (joined.names().contains(name)) {
            name += ".1";
        }
        return Optional.of(name);
    }

    /** The first key column whose values and the row names pass a test in every run. */
    private Optional<String> unprintedKey(BiPredicate<Set<String>, Set<String>> test) {
        return unprintedKeys.stream()
                .filter(key -> inAllRuns(run -> test.test(run.input().values(key), comparableNames(run))))
                .findFirst();
    }

    /** If each run has counted its rows, numbers them as a single run would have, so that the rank count cannot show. */
    private void countThroughAllRuns() {
        for (int first : new int[] {0, 1}) {
            if (inAllRuns(run -> countsFrom(first, run))) {
                int[] rows = runs.stream().flatMapToInt(this::rows).toArray();
                long number = first + world.exclusiveScan(rows.length, Op.SUM);
                for (int row : rows) {
                    names[row] = Long.toString(number++);
                }
            }
        }
    }

    private boolean countsFrom(int first, JoinedOutput run) {
        int[] rows = rows(run).toArray();
        return IntStream.range(0, rows.length)
                .allMatch(k -> run.rowName(rows[k]).equals(Integer.toString(first + k)));
    }

    /** Whether no run repeats a name, and all are values of one key, on whichever rank. */
    private boolean mayBeKeysOfSomeGroups() {
        return inAllRuns(run -> comparableNames(run).size() == rows(run).count())
                && unprintedKeys.stream().anyMatch(key -> {
                    List<String> mine = runs.stream()
                            .flatMap(run -> run.input().values(key).stream())
                            .toList();
                    Set<String> all = world.allgatherStrings(mine).stream()
                            .flatMap(List::stream)
                            .collect(Collectors.toSet());
                    return inAllRuns(run -> all.containsAll(comparableNames(run)));
                });
    }

    private boolean inAllRuns(Predicate<JoinedOutput> condition) {
        return world.all(runs.stream().allMatch(condition));
    }

    private IntStream rows(JoinedOutput run) {
        return run.rows().filter(row -> !headers.get(row));
    }

    private Set<String> comparableNames(JoinedOutput run) {
        return rows(run).mapToObj(row -> GroupRange.comparable(names[row])).collect(Collectors.toSet());
    }

    /**
     * An index counts from 0 or 1, perhaps afresh for each group, or gives the positions of rows of the input. After R's split
     * and rbind it is the row's own key, alone or before such a number.
     */
    private boolean isIndex(JoinedOutput run) {
        Table input = run.input().rows();
        int previous = 0;
        for (int row : rows(run).toArray()) {
            String name = run.rowName(row);
            String key = printedKeys.stream()
                    .map(column -> String.valueOf(joined.column(column).text(row)))
                    .collect(Collectors.joining("."));
            if (name.equals(key)) {
                continue;
            }
            String digits = !key.isEmpty() && name.startsWith(key + ".") ? name.substring(key.length() + 1) : name;
            if (!WHOLE_NUMBER.test(digits)) {
                return false;
            }
            int number = Integer.parseInt(digits);
            boolean counts = number <= 1 || number == previous + 1;
            if (!counts && !hasSameKey(input, number - 1, row) && !hasSameKey(input, number, row)) {
                return false;
            }
            previous = number;
        }
        return true;
    }

    private boolean hasSameKey(Table input, int inputRow, int row) {
        return !printedKeys.isEmpty()
                && inputRow < input.localRowCount()
                && printedKeys.stream()
                        .allMatch(key -> GroupRange.comparable(input.column(key).text(inputRow))
                                .equals(GroupRange.comparable(joined.column(key).text(row))));
    }
}
