package tessera.grid.redistribution;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.comm.Spmd;
import tessera.comm.Traffic;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;
import tessera.grid.Team;

class RedistributionTest {
    @ParameterizedTest
    @CsvSource({"1,1", "1,2", "2,1", "3,1", "2,2", "1,5", "2,3", "3,2", "7,1"})
    void anyLayoutGoesToAnyOther(int gridRows, int gridCols) {
        Spmd.local(gridRows * gridCols, world -> {
            for (int[] shape : new int[][] {{0, 4}, {1, 1}, {13, 17}, {70, 2}}) {
                List<Layout> layouts = layouts(Grid.of(world, gridRows, gridCols, 2), shape[0], shape[1]);
                layouts.add(Grid.of(world, gridCols, gridRows, 1).blockCyclic(shape[0], shape[1], 3));
                for (Layout from : layouts) {
                    for (Layout to : layouts) {
                        check(world, from, to);
                    }
                }
            }
            return true;
        });
    }

    @Test
    void largePartsGoInSeveralRounds() {
        Spmd.local(2, world -> {
            Grid grid = Grid.of(world, 1, 2, 64);
            for (int[] shape : new int[][] {{1100, 1100}, {600_001, 2}}) {
                Layout columns = grid.blockCyclic(shape[0], shape[1], 1);
                check(world, grid.byRows(shape[1], shape[0]).t(), columns);
                check(world, grid.byRows(shape[0], shape[1]), grid.blockCyclic(shape[0], shape[1], 150));
                check(world, columns, grid.byRows(shape[0], shape[1]));
                check(world, columns, new Layout(columns.rows(), columns.cols().whole()));
            }
            return true;
        });
    }

    @Test
    void entriesThatAreInPlaceDoNotMove() {
        var received = Spmd.local(4, world -> {
            Grid grid = Grid.of(world, 2, 2, 1);
            Layout from = grid.blockCyclic(8, 8, 1);
            return check(world, from, new Layout(Axis.blockCyclic(grid.columnTeam(), 8, 2), from.cols()));
        });
        assertEquals(List.of(8L, 8L, 8L, 8L), received);
    }

    private static List<Layout> layouts(Grid grid, int rows, int cols) {
        List<Layout> layouts = new ArrayList<>();
        Team alone = grid.everyone().alone();
        for (Team team : List.of(grid.columnTeam(), grid.rowTeam(), grid.everyone())) {
            layouts.add(
                    new Layout(Axis.blockCyclic(team, rows, 2, team.size() - 1), Axis.balanced(team.across(), cols)));
            layouts.add(new Layout(Axis.blockCyclic(team, rows, 2, team.size() - 1), Axis.balanced(alone, cols)));
            layouts.add(new Layout(
                    Axis.balanced(alone, rows),
                    Axis.blockCyclic(team, cols + 5, 64).slice(5, cols + 5)));
        }
        layouts.add(new Layout(Axis.balanced(alone, rows), Axis.balanced(alone, cols)));
        return layouts;
    }

    /** Returns the number of entries received. */
    private static long check(Communicator world, Layout from, Layout to) {
        LocalArray expected = numbered(to, /* byRows= */ from.rows().isWhole());
        double[] entries = new double[expected.data().length()];
        var actual = new LocalArray(to, Slice.of(entries), 1, expected.rowStep(), expected.colStep());
        Traffic before = world.traffic();
        new Redistribution().copy(numbered(from, /* byRows= */ false), actual);
        long received = world.traffic().minus(before).bytesReceived() / 8;
        assertArrayEquals((double[]) expected.data().array(), entries, () -> from + " to " + to);
        assertTrue(received < entries.length, () -> received + " entries received, " + from + " to " + to);
        return received;
    }

    private static LocalArray numbered(Layout layout, boolean byRows) {
        long[] rows = layout.rows().globals();
        long[] cols = layout.cols().globals();
        double[] entries = new double[1 + rows.length * cols.length];
        var part = new LocalArray(layout, Slice.of(entries), 1, byRows ? cols.length : 1, byRows ? 1 : rows.length);
        for (int j = 0; j < cols.length; j++) {
            for (int i = 0; i < rows.length; i++) {
                entries[1 + i * part.rowStep() + j * part.colStep()] = 1 + rows[i] + 1e7 * cols[j];
            }
        }
        return part;
    }
}
