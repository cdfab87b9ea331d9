package tessera.grid;

import java.util.Objects;
import tessera.comm.TesseraException;

/**
 * Blocks assigned to the members of a team in turn. Index 0 is {@code offset} places into a cycle that starts with
 * member 0.
 */
record BlockCyclicAxis(Team team, long length, long block, long offset) implements Axis {
    BlockCyclicAxis {
        if (length < 0 || block < 1) {
            throw new TesseraException("An axis needs a length of 0 or more and a block size of 1 or more, not "
                    + length + " and " + block + ".");
        }
        offset %= block * team.size();
    }

    @Override
    public int owner(long index) {
        return (int) ((offset + index) / block % team.size());
    }

    @Override
    public long countBelow(int member, long index) {
        return numroc(member, offset + index) - numroc(member, offset);
    }

    /** How many of the first {@code places} places go to a member: ScaLAPACK's NUMROC. */
    private long numroc(int member, long places) {
        return places / cycle() * block + Math.clamp(places % cycle() - member * block, 0, block);
    }

    @Override
    public long global(int local) {
        long nth = local + numroc(team.member(), offset);
        return nth / block * cycle() + team.member() * block + nth % block - offset;
    }

    @Override
    public long blockEnd(long index) {
        return Math.min(length, index + block - (offset + index) % block);
    }

    @Override
    public long longestPart() {
        // The first block may be cut short, but no later member gets more than the second.
        return Math.max(countBelow(owner(0), length), countBelow(owner(block), length));
    }

    @Override
    public Axis slice(long from, long to) {
        Objects.checkFromToIndex(from, to, length);
        return new BlockCyclicAxis(team, to - from, block, offset + from);
    }

    @Override
    public Axis stretch(long factor) {
        return new BlockCyclicAxis(team, length * factor, block * factor, offset * factor);
    }

    private long cycle() {
        return block * team.size();
    }

    @Override
    public String toString() {
        return length + " in blocks of " + block + " over " + team.size();
    }
}
