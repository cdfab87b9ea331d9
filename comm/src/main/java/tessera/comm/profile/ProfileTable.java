package tessera.comm.profile;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tessera.comm.text.TextTable;
import tessera.comm.text.TextTable.Alignment;

/** The table of where the time went. Each rank makes its own rows, and one joins them. */
public final class ProfileTable {
    private static final List<String> HEADINGS = List.of(
            "operation",
            "rank",
            "calls",
            "compute s",
            "waiting s",
            "GFLOP/s",
            "MB received",
            "messages",
            "MB allocated",
            "peak heap MB");

    private ProfileTable() {}

    /** The cells of this rank's rows, one row after another. */
    public static List<String> rows(Profiler profiler, int rank) {
        List<String> cells = new ArrayList<>();
        profiler.totals()
                .forEach((path, sums) -> cells.addAll(List.of(
                        String.join(" > ", path.subList(Math.min(1, path.size() - 1), path.size())),
                        Integer.toString(rank),
                        Long.toString(sums.calls),
                        fixed((sums.nanos - sums.waitNanos) / 1e9, 3),
                        fixed(sums.waitNanos / 1e9, 3),
                        sums.flops == 0 ? "" : fixed(sums.flops / sums.nanos, 1),
                        fixed(sums.bytes / 1e6, 3),
                        Long.toString(sums.messages),
                        fixed(sums.mostAllocated / 1e6, 1),
                        fixed(sums.peakHeap / 1e6, 0))));
        return cells;
    }

    private static String fixed(double value, int decimals) {
        return String.format(Locale.ROOT, "%." + decimals + "f", value);
    }

    /** All ranks' rows, with those of one operation together under its name. */
    public static String join(List<String> cells) {
        Map<String, List<List<String>>> byOperation = new LinkedHashMap<>();
        for (int k = 0; k < cells.size(); k += HEADINGS.size()) {
            List<List<String>> ranks = byOperation.computeIfAbsent(cells.get(k), _ -> new ArrayList<>());
            List<String> row = new ArrayList<>(cells.subList(k, k + HEADINGS.size()));
            row.set(0, ranks.isEmpty() ? row.getFirst() : "");
            ranks.add(row);
        }
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        byOperation.values().forEach(rows::addAll);
        return TextTable.align(rows, j -> j == 0 ? Alignment.LEFT : Alignment.RIGHT);
    }
}
