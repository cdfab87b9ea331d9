package tessera.grid;

import java.util.Arrays;
import java.util.Objects;

/**
 * How the indices along one side of a matrix are assigned to the members of a team. Global indices are {@code long} and
 * local ones {@code int}, both from 0. Each member keeps its indices in order, so a global range is a local range too.
 * Nothing here communicates.
 */
public sealed interface Axis permits BlockCyclicAxis, ContiguousAxis {
    /**
     * Blocks of {@code block} indices distributed cyclically over the team, the first block to member {@code source}.
     * These are ScaLAPACK's N, NB and ISRCPROC.
     */
    static Axis blockCyclic(Team team, long length, int block, int source) {
        return new BlockCyclicAxis(team, length, block, (long) Objects.checkIndex(source, team.size()) * block);
    }

    static Axis blockCyclic(Team team, long length, int block) {
        return blockCyclic(team, length, block, 0);
    }

    /** One contiguous range for each member in turn, of the given lengths. */
    static Axis contiguous(Team team, long... counts) {
        long[] starts = new long[counts.length + 1];
        for (int member = 0; member < counts.length; member++) {
            starts[member + 1] = starts[member] + counts[member];
        }
        return new ContiguousAxis(team, starts);
    }

    /** One contiguous range for each member in turn, as equal in length as can be. */
    static Axis balanced(Team team, long length) {
        long[] counts = new long[team.size()];
        Arrays.setAll(counts, member -> length / team.size() + (member < length % team.size() ? 1 : 0));
        return contiguous(team, counts);
    }

    Team team();

    long length();

    /** The member that holds a global index. */
    int owner(long index);

    /** How many of the indices below {@code index} a member holds. */
    long countBelow(int member, long index);

    /** The global index at a position in this rank's part. */
    long global(int local);

    /** The end (exclusive) of the block that holds {@code index}. */
    long blockEnd(long index);

    /** The most indices that any member holds. */
    long longestPart();

    /** The indices from {@code from} (inclusive) to {@code to} (exclusive), renumbered from 0, with the same owners. */
    Axis slice(long from, long to);

    /** The axis on which each index of this one has become so many in a row, 1 or more, with the same owner. */
    Axis stretch(long factor);

    /** The position of a global index in this rank's part; if another rank holds it, that of the next one held here. */
    default int local(long index) {
        return Math.toIntExact(countBelow(team().member(), index));
    }

    default int localLength() {
        return local(length());
    }

    default boolean isLocal(long index) {
        return owner(index) == team().member();
    }

    /** The global index at each position in this rank's part. */
    default long[] globals() {
        long[] indices = new long[localLength()];
        for (int local = 0; local < indices.length; ) {
            for (long index = global(local), end = blockEnd(index); index < end; index++) {
                indices[local++] = index;
            }
        }
        return indices;
    }

    /** Whether every rank holds every index. */
    default boolean isWhole() {
        return team().size() == 1;
    }

    /** Whether one member holds all the indices, of which there are some. */
    default boolean hasOneOwner() {
        return length() > 0 && countBelow(owner(0), length()) == length();
    }

    /** The same indices, all of them on every rank. */
    default Axis whole() {
        return contiguous(team().alone(), length());
    }

    /** True only if both axes put every index in the same place, so that data need not move between them. */
    default boolean matches(Axis other) {
        return length() == other.length()
                && team().equals(other.team())
                && (equals(other)
                        || length() == 0
                        || (hasOneOwner() && other.hasOneOwner() && owner(0) == other.owner(0)));
    }
}
