package tessera.jobs;

import java.util.function.IntBinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tessera.comm.TesseraException;

/** How many jobs of {@link Each} run at once on a node. */
public final class Slots {
    /** One job for each core, or for each rank if there are more of those. */
    public static final Slots DEFAULT = new Slots(Math::max);

    /** What "as many as possible" comes to. Each job costs a thread and a second shell. */
    private static final int MANY = 256;

    private static final Pattern SPELLING = Pattern.compile("([-+]?)([0-9]{1,5})|([0-9]{1,5}(?:\\.[0-9]+)?)%");

    private final IntBinaryOperator ofCoresAndRanks;

    private Slots(IntBinaryOperator ofCoresAndRanks) {
        this.ofCoresAndRanks = ofCoresAndRanks;
    }

    /** That many jobs, or 256 for 0. */
    public static Slots of(int count) {
        if (count < 0) {
            throw new TesseraException("A node cannot run " + count + " jobs at once.");
        }
        return new Slots((_, _) -> count == 0 ? MANY : count);
    }

    /** Reads GNU Parallel's spelling: a count, {@code +2} or {@code -1} from the node's cores, or {@code 50%} of them. */
    public static Slots parse(String text) {
        Matcher parts = SPELLING.matcher(text);
        if (!parts.matches()) {
            throw new TesseraException("The number of jobs at once is N, +N, -N, N% or 0, not '" + text + "'.");
        }
        if (parts.group(3) != null) {
            double percent = Double.parseDouble(parts.group(3));
            return new Slots((cores, _) -> (int) Math.ceil(cores * percent / 100));
        }
        int number = Integer.parseInt(text);
        return parts.group(1).isEmpty() ? of(number) : new Slots((cores, _) -> cores + number);
    }

    int onNode(int cores, int ranks) {
        return Math.max(1, ofCoresAndRanks.applyAsInt(cores, ranks));
    }
}
