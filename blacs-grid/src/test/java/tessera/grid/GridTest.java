package tessera.grid;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import tessera.comm.Op;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;

class GridTest {
    @Test
    void theDefaultIsTheSquarestShape() {
        int[] rows = {1, 1, 1, 2, 1, 2, 1, 2, 3};
        for (int ranks = 1; ranks <= rows.length; ranks++) {
            assertEquals(
                    rows[ranks - 1],
                    Spmd.local(ranks, world -> Grid.of(world).rows()).getFirst());
        }
    }

    @Test
    void ranksFillTheGridRowByRow() {
        var sums = Spmd.local(6, world -> {
            Grid grid = Grid.of(world, 2, 3, 1);
            assertEquals(world.rank(), 3 * grid.row() + grid.col());
            return 100 * grid.rowTeam().comm().allreduce(world.rank(), Op.SUM)
                    + grid.columnTeam().comm().allreduce(world.rank(), Op.SUM);
        });
        assertEquals(List.of(303, 305, 307, 1203, 1205, 1207), sums);
    }

    @Test
    void gridsOfOneShapeShareTheirCommunicators() {
        Spmd.local(4, world -> {
            assertSame(
                    Grid.of(world).rowTeam().comm(),
                    Grid.of(world, 2, 2, 7).rowTeam().comm());
            assertThrows(TesseraException.class, () -> Grid.of(world, 3, 1, 1));
            assertThrows(TesseraException.class, () -> Grid.of(world, -2, -2, 1));
            return assertThrows(TesseraException.class, () -> Grid.of(world, 2, 2, 0));
        });
    }

    /** ScaLAPACK's INDXG2P, from 0, is (source + index / block) mod processes. */
    @Test
    void blockCyclicAxesMeanWhatScalapacksDo() {
        for (int ranks = 1; ranks <= 5; ranks++) {
            Spmd.local(ranks, world -> {
                Team team = Grid.of(world).everyone();
                for (int block : new int[] {1, 2, 3, 64}) {
                    for (int source = 0; source < team.size(); source++) {
                        Axis whole = Axis.blockCyclic(team, 41, block, source);
                        for (int from : new int[] {0, 1, 7, 30}) {
                            int first = source;
                            int[] owners = LongStream.range(from, 30)
                                    .mapToInt(index -> (int) (first + index / block) % team.size())
                                    .toArray();
                            assertOwners(owners, whole.slice(from, 30));
                        }
                    }
                }
                return true;
            });
        }
    }

    @Test
    void contiguousAxesAllowEmptyMembers() {
        Spmd.local(5, world -> {
            Axis axis = Axis.contiguous(Grid.of(world).everyone(), 0, 3, 0, 2, 0);
            assertOwners(new int[] {1, 1, 1, 3, 3}, axis);
            assertOwners(new int[] {1, 3}, axis.slice(2, 4));
            assertOwners(new int[] {0, 0, 1, 1, 2, 3, 4}, Axis.balanced(axis.team(), 7));
            return true;
        });
    }

    @Test
    void indicesGoBeyondAnInt() {
        var last = Spmd.local(3, world -> {
            Axis axis = Axis.blockCyclic(Grid.of(world).everyone(), 6_000_000_000L, 1000);
            return axis.global(axis.localLength() - 1);
        });
        assertEquals(List.of(5_999_997_999L, 5_999_998_999L, 5_999_999_999L), last);
    }

    private static void assertOwners(int[] owners, Axis axis) {
        assertArrayEquals(
                owners, LongStream.range(0, axis.length()).mapToInt(axis::owner).toArray());
        long[] mine = LongStream.range(0, owners.length)
                .filter(index -> owners[(int) index] == axis.team().member())
                .toArray();
        assertArrayEquals(mine, axis.globals());
        assertEquals(axis.team().comm().allreduce(mine.length, Op.MAX), axis.longestPart());
        for (int local = 0; local < mine.length; local++) {
            assertEquals(local, axis.local(mine[local]));
        }
    }
}
