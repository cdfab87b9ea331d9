package tessera.jobs;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Resources;

/** How many jobs run at once on a node: GNU Parallel's {@code -j}. */
public final class Slots {
    /** One job for each core, or for each rank if there are more of those. */
    public static final Slots DEFAULT = new Slots((cores, ranks) -> Math.max(cores, ranks));

    /** What {@code -j 0}, as many as possible, comes to. Each job costs us threads and a second shell. */
    private static final int MANY = 256;

    private static final Pattern SPELLING = Pattern.compile("([-+]?)([0-9]{1,5})|([0-9]{1,5}(?:\\.[0-9]+)?)%");

    private interface Rule {
        int onNode(int cores, int ranks);
    }

    private final Rule rule;

    private Slots(Rule rule) {
        this.rule = rule;
    }

    public static Slots parse(String text) {
        Matcher parts = SPELLING.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("A number of slots is N, +N, -N, N% or 0, not '" + text + "'.");
        }
        if (parts.group(3) != null) {
            double percent = Double.parseDouble(parts.group(3));
            return new Slots((cores, _) -> (int) Math.ceil(cores * percent / 100));
        }
        int number = Integer.parseInt(text);
        return parts.group(1).isEmpty()
                ? new Slots((_, _) -> number == 0 ? MANY : number)
                : new Slots((cores, _) -> cores + number);
    }

    int onNode(int cores, int ranks) {
        return Math.max(1, rule.onNode(cores, ranks));
    }

    /** This rank's share of its node's slots, which may be none. Collective. */
    int share(Communicator world) {
        Resources resources = world.resources();
        int[] nodes = world.allgather(resources.node());
        long place = IntStream.range(0, world.rank())
                .filter(rank -> nodes[rank] == resources.node())
                .count();
        int ranks = (int)
                IntStream.of(nodes).filter(node -> node == resources.node()).count();
        int slots = onNode(resources.coresOnNode(), ranks);
        return slots / ranks + (place < slots % ranks ? 1 : 0);
    }
}
