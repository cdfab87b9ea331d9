package tessera.grid;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;

/** One contiguous range of any length for each member: member m holds {@code starts[m]} up to {@code starts[m + 1]}. */
final class ContiguousAxis implements Axis {
    private final Team team;
    private final long[] starts;

    ContiguousAxis(Team team, long[] starts) {
        if (starts.length != team.size() + 1) {
            throw new TesseraException("A contiguous axis over " + team.size() + " ranks needs as many counts, not "
                    + (starts.length - 1) + ".");
        }
        for (int member = 0; member < team.size(); member++) {
            if (starts[member + 1] < starts[member]) {
                throw new TesseraException("An axis cannot give a rank a negative number of indices.");
            }
        }
        this.team = team;
        this.starts = starts;
    }

    @Override
    public Team team() {
        return team;
    }

    @Override
    public long length() {
        return starts[team.size()];
    }

    @Override
    public int owner(long index) {
        // The last member that starts at or before the index; members with nothing share their start with the next.
        int low = 0;
        int high = team.size();
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (starts[middle] <= index) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public long countBelow(int member, long index) {
        return Math.clamp(index, starts[member], starts[member + 1]) - starts[member];
    }

    @Override
    public long global(int local) {
        return starts[team.member()] + local;
    }

    @Override
    public long blockEnd(long index) {
        return starts[owner(index) + 1];
    }

    @Override
    public long longestPart() {
        long longest = 0;
        for (int member = 0; member < team.size(); member++) {
            longest = Math.max(longest, starts[member + 1] - starts[member]);
        }
        return longest;
    }

    @Override
    public Axis slice(long from, long to) {
        Objects.checkFromToIndex(from, to, length());
        long[] sliced = new long[starts.length];
        for (int member = 1; member < sliced.length; member++) {
            sliced[member] = Math.clamp(starts[member], from, to) - from;
        }
        return new ContiguousAxis(team, sliced);
    }

    @Override
    public Axis stretch(long factor) {
        long[] stretched = new long[starts.length];
        Arrays.setAll(stretched, member -> starts[member] * factor);
        return new ContiguousAxis(team, stretched);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ContiguousAxis axis && team.equals(axis.team) && Arrays.equals(starts, axis.starts);
    }

    @Override
    public int hashCode() {
        return 31 * team.hashCode() + Arrays.hashCode(starts);
    }

    @Override
    public String toString() {
        return length() + " in contiguous ranges over " + team.size();
    }
}
