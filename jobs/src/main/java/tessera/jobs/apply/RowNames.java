package tessera.jobs.apply;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tessera.io.Tables;
import tessera.table.Table;

/**
 * Decides what becomes of a first column without a name. R's tapply and rowsum put the groups' keys there, and other
 * functions the names of coefficients; those are kept. It is dropped only where it is the index that R and pandas make up,
 * which says nothing and would differ with the number of ranks.
 */
final class RowNames {
    private static final Predicate<String> WHOLE_NUMBER =
            Pattern.compile("0|[1-9][0-9]{0,8}").asMatchPredicate();

    private final Table joined;
    private final List<JoinedOutput> runs;
    private final BitSet headers;

    /** The key columns that the command printed by name. */
    private final List<String> printedKeys;

    private RowNames(Table joined, List<String> keys, List<JoinedOutput> runs, BitSet headers) {
        this.joined = joined;
        this.runs = runs;
        this.headers = headers;
        printedKeys = keys.stream().filter(joined.names()::contains).toList();
    }

    /**
     * The name under which the column is kept, or empty if there is none or it is dropped. Collective.
     *
     * @param headers this rank's rows that are repeated headers
     */
    static Optional<String> columnName(Table joined, List<String> keys, List<JoinedOutput> runs, BitSet headers) {
        var names = new RowNames(joined, keys, runs, headers);
        if (names.inAllRuns(run -> run.output().rowNames().isEmpty())) {
            return Optional.empty();
        }
        boolean mayBeIndex = names.inAllRuns(names::isIndex);
        boolean mayBeKeys = false;
        for (String key : keys) {
            if (!names.printedKeys.contains(key)
                    && names.inAllRuns(run -> run.input().values(key).containsAll(names.comparable(run)))) {
                // Keys 1, 2, 3 look like an index. They are taken for keys if every group has its row.
                if (!mayBeIndex
                        || names.inAllRuns(run ->
                                names.distinct(run) == run.input().values(key).size())) {
                    return Optional.of(key);
                }
                mayBeKeys |= names.inAllRuns(run -> names.distinct(run) == names.rows(run).length);
            }
        }
        if (mayBeIndex && !mayBeKeys) {
            return Optional.empty();
        }
        String name = Tables.ROW_NAMES;
        while (joined.names().contains(name)) {
            name += ".1";
        }
        return Optional.of(name);
    }

    private boolean inAllRuns(Predicate<JoinedOutput> condition) {
        return joined.communicator().all(runs.stream().allMatch(condition));
    }

    private int[] rows(JoinedOutput run) {
        return run.rows().filter(row -> !headers.get(row)).toArray();
    }

    private List<String> comparable(JoinedOutput run) {
        return run.rows()
                .filter(row -> !headers.get(row))
                .mapToObj(row -> GroupRange.comparable(run.rowName(row)))
                .toList();
    }

    private long distinct(JoinedOutput run) {
        return comparable(run).stream().distinct().count();
    }

    /**
     * An index counts from 0 or 1, perhaps afresh for each group, or gives the positions of rows of the input. After R's split
     * and rbind it is the row's own key, alone or before such a number.
     */
    private boolean isIndex(JoinedOutput run) {
        Table input = run.input().rows();
        int previous = 0;
        for (int row : rows(run)) {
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
