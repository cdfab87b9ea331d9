package tessera.comm.job;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The report on ranks that wait for ever. */
public final class Deadlock {
    public static final String RETURNED = "has returned";

    private Deadlock() {}

    public static String describe(List<String> activities) {
        Map<String, List<Integer>> ranksByActivity = new LinkedHashMap<>();
        for (int rank = 0; rank < activities.size(); rank++) {
            ranksByActivity
                    .computeIfAbsent(activities.get(rank), _ -> new ArrayList<>())
                    .add(rank);
        }
        var text = new StringBuilder("Deadlock: no rank can go on.");
        ranksByActivity.forEach((activity, ranks) -> text.append("\n  ")
                .append(ranks.size() == 1 ? "rank " + ranks.getFirst() : "each of ranks " + ranks)
                .append(' ')
                .append(activity));
        return text.toString();
    }
}
