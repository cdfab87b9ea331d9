package tessera.jobs.apply;

import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.table.Groups;
import tessera.table.Table;

/** The input of one run: this rank's groups from {@code from} up to {@code to}. */
record GroupRange(Groups groups, int from, int to) {
    static final Predicate<String> DECIMAL =
            Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?").asMatchPredicate();

    int size() {
        return to - from;
    }

    Table rows() {
        return groups.localRows(from, to);
    }

    /** The {@link #comparable} values of a key column. */
    Set<String> values(String key) {
        int column = groups.keys().indexOf(key);
        return IntStream.range(from, to)
                .mapToObj(group -> comparable(groups.local(group).key().get(column)))
                .collect(Collectors.toSet());
    }

    /** One spelling for a value that a program may print otherwise than it read it, as R prints 100000 as 1e+05. */
    static String comparable(@Nullable String value) {
        if (value == null || value.equals("NA")) {
            return "";
        }
        return DECIMAL.test(value) ? Double.toString(Double.parseDouble(value)) : value;
    }
}
