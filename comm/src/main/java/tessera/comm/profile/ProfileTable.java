package tessera.comm.profile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The table of where the time went. Each rank makes its own rows, and one joins them. */
public final class ProfileTable {
    private static final String HEADING =
            " rank     calls  compute s  waiting s   GFLOP/s  MB received   messages  MB allocated  peak heap MB";

    private ProfileTable() {}

    /** For each operation, its path and then this rank's line. */
    public static List<String> rows(Profiler profiler, int rank) {
        List<String> rows = new ArrayList<>();
        profiler.totals().forEach((path, sums) -> {
            rows.add(String.join(" > ", path.subList(Math.min(1, path.size() - 1), path.size())));
            rows.add(String.format(
                    Locale.ROOT,
                    "%5d %9d %10.3f %10.3f %9s %12.3f %10d %13.1f %13.0f",
                    rank,
                    sums.calls,
                    (sums.nanos - sums.waitNanos) / 1e9,
                    sums.waitNanos / 1e9,
                    sums.flops == 0 ? "" : String.format(Locale.ROOT, "%.1f", sums.flops / sums.nanos),
                    sums.bytes / 1e6,
                    sums.messages,
                    sums.mostAllocated / 1e6,
                    sums.peakHeap / 1e6));
        });
        return rows;
    }

    public static String join(List<String> rows) {
        Map<String, List<String>> byOperation = new LinkedHashMap<>();
        for (int k = 0; k < rows.size(); k += 2) {
            byOperation.computeIfAbsent(rows.get(k), _ -> new ArrayList<>()).add(rows.get(k + 1));
        }
        int width = byOperation.keySet().stream()
                .map(String::length)
                .max(Comparator.naturalOrder())
                .orElse(1);
        String line = "%-" + width + "s%s%n";
        var table = new StringBuilder(line.formatted("operation", HEADING));
        byOperation.forEach((operation, ranks) -> {
            for (int k = 0; k < ranks.size(); k++) {
                table.append(line.formatted(k == 0 ? operation : "", ranks.get(k)));
            }
        });
        return table.toString();
    }
}
