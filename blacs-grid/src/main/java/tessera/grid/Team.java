package tessera.grid;

import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;

/**
 * The ranks among which one side of a matrix is distributed, as one of them sees it: a grid row, a grid column, all
 * ranks, or this rank alone. A {@link Grid} makes them.
 */
public final class Team {
    private final Communicator world;
    private final Communicator members;
    private final Communicator others;
    private final int stride;
    private final int size;
    private final int member;

    Team(Communicator world, Communicator members, Communicator others, int stride) {
        this.world = world;
        this.members = members;
        this.others = others;
        this.size = members.size();
        this.member = members.rank();
        this.stride = size == 1 ? 1 : stride;
    }

    /** The members, ranked by their number in the team. */
    public Communicator comm() {
        return members;
    }

    /** All ranks of the grid. */
    public Communicator world() {
        return world;
    }

    public int size() {
        return size;
    }

    /** This rank's number in the team. */
    public int member() {
        return member;
    }

    /** The number that a rank of the world has in its own team of this kind. */
    public int memberOf(int rank) {
        return rank / stride % size();
    }

    /** The rank in the world of a member of this team. */
    public int rankOf(int member) {
        return world.rank() + (member - this.member) * stride;
    }

    /** The team that crosses this one: the ranks that have this rank's number in their own teams. */
    public Team across() {
        return new Team(world, others, members, stride == 1 ? size() : 1);
    }

    /** This rank alone. */
    public Team alone() {
        return new Team(world, world.alone(), world, 1);
    }

    /** Whether the two sides of a matrix can be distributed over this team and another. */
    boolean crosses(Team other) {
        boolean oneGrid = size * other.size == world.size() && other.stride == (stride == 1 ? size : 1);
        return world.equals(other.world) && (size == 1 || other.size == 1 || oneGrid);
    }

    /** The distance in the world between neighbouring members. */
    int stride() {
        return stride;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Team team && world.equals(team.world) && stride == team.stride && size() == team.size();
    }

    @Override
    public int hashCode() {
        return 31 * stride + size();
    }

    @Override
    public String toString() {
        return "member " + member() + " of " + size();
    }
}
