package tessera.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.ToDoubleFunction;
import tessera.comm.Communicator;
import tessera.glm.Coefficient;
import tessera.glm.Interval;
import tessera.table.Table;

/** The coefficient table for programs: the same named columns in JSON and in CSV. */
public final class CoefficientColumns {
    private CoefficientColumns() {}

    /** The numbers beside each term, by name. */
    public static SequencedMap<String, double[]> of(Findings findings) {
        List<Coefficient> rows = findings.summary().coefficients();
        var columns = new LinkedHashMap<String, double[]>();
        columns.put("estimate", column(rows, Coefficient::estimate));
        columns.put("std_error", column(rows, Coefficient::stdError));
        columns.put("statistic", column(rows, Coefficient::statistic));
        columns.put("p_value", column(rows, Coefficient::pValue));
        findings.intervals().ifPresent(intervals -> {
            columns.put("conf_low", column(intervals.limits(), Interval::lower));
            columns.put("conf_high", column(intervals.limits(), Interval::upper));
            if (intervals.ratios()) {
                columns.put("ratio", column(rows, row -> Math.exp(row.estimate())));
                columns.put(
                        "ratio_low",
                        column(intervals.limits(), limit -> limit.exp().lower()));
                columns.put(
                        "ratio_high",
                        column(intervals.limits(), limit -> limit.exp().upper()));
            }
        });
        return columns;
    }

    /** A row for each term. Collective. */
    public static Table table(Communicator world, Findings findings) {
        String[] terms = findings.summary().coefficients().stream()
                .map(Coefficient::term)
                .toArray(String[]::new);
        Table.Builder table = Table.builder(world).text("term", terms);
        of(findings).forEach(table::numbers);
        return table.deal();
    }

    private static <T> double[] column(List<T> rows, ToDoubleFunction<T> value) {
        return rows.stream().mapToDouble(value).toArray();
    }
}
