package tessera.dmat.view;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import tessera.comm.Slice;
import tessera.dmat.local.Tile;
import tessera.grid.Axis;

/** A sequence of row interchanges, as pivoting makes them: step i swaps row i with a row at or below it. */
public final class RowSwaps {
    private final long[] partners;

    public RowSwaps(long[] partners) {
        this.partners = partners;
    }

    /** The steps from {@code first} on, as they act on the rows from {@code first} on. */
    public RowSwaps from(int first) {
        return new RowSwaps(Arrays.stream(partners, first, partners.length)
                .map(row -> row - first)
                .toArray());
    }

    /** The determinant of the permutation: 1 or -1. */
    public int sign() {
        int sign = 1;
        for (int i = 0; i < partners.length; i++) {
            sign = partners[i] == i ? sign : -sign;
        }
        return sign;
    }

    /** A ← P A, in one exchange. Collective down the grid columns. */
    public void apply(View a, Mover move) {
        permute(a, false, move);
    }

    /** A ← Pᵀ A, in one exchange. Collective down the grid columns. */
    public void undo(View a, Mover move) {
        permute(a, true, move);
    }

    private void permute(View a, boolean backwards, Mover move) {
        if (a.local().cols() == 0) {
            return;
        }
        if (a.rowAxis().isWhole()) {
            swapLocally(a.local(), backwards);
        } else {
            exchange(a, origins(backwards), move);
        }
    }

    private void swapLocally(Tile a, boolean backwards) {
        double[] data = a.array();
        int down = a.index(1, 0) - a.index(0, 0);
        for (int j = 0; j < a.cols(); j++) {
            int top = a.index(0, j);
            for (int step = 0; step < partners.length; step++) {
                int i = backwards ? partners.length - 1 - step : step;
                int here = top + i * down;
                int there = top + (int) partners[i] * down;
                double value = data[here];
                data[here] = data[there];
                data[there] = value;
            }
        }
    }

    /** For each row that the swaps touch, the row that ends up there. */
    private SortedMap<Long, Long> origins(boolean backwards) {
        var origins = new TreeMap<Long, Long>();
        for (int step = 0; step < partners.length; step++) {
            long here = backwards ? partners.length - 1 - step : step;
            long there = partners[(int) here];
            if (there != here) {
                long leaving = origins.getOrDefault(here, here);
                origins.put(here, origins.getOrDefault(there, there));
                origins.put(there, leaving);
            }
        }
        return origins;
    }

    private static void exchange(View a, SortedMap<Long, Long> origins, Mover move) {
        Axis axis = a.rowAxis();
        int peers = axis.team().size();
        List<List<Integer>> leaving = new ArrayList<>();
        List<List<Integer>> arriving = new ArrayList<>();
        for (int peer = 0; peer < peers; peer++) {
            leaving.add(new ArrayList<>());
            arriving.add(new ArrayList<>());
        }
        origins.forEach((to, from) -> {
            if (axis.isLocal(from)) {
                leaving.get(axis.owner(to)).add(axis.local(from));
            }
            if (axis.isLocal(to)) {
                arriving.get(axis.owner(from)).add(axis.local(to));
            }
        });
        Tile local = a.local();
        var out = new Slice[peers];
        var in = new Tile[peers];
        for (int peer = 0; peer < peers; peer++) {
            out[peer] = pack(local, unboxed(leaving.get(peer)), move).slice();
            in[peer] = move.scratch(arriving.get(peer).size(), local.cols());
        }
        a.down().alltoall(out, Arrays.stream(in).map(Tile::slice).toArray(Slice[]::new));
        for (int peer = 0; peer < peers; peer++) {
            unpack(in[peer], unboxed(arriving.get(peer)), local);
        }
    }

    private static Tile pack(Tile local, int[] rows, Mover move) {
        Tile packed = move.scratch(rows.length, local.cols());
        for (int j = 0; j < local.cols(); j++) {
            for (int i = 0; i < rows.length; i++) {
                packed.set(i, j, local.get(rows[i], j));
            }
        }
        return packed;
    }

    private static void unpack(Tile packed, int[] rows, Tile local) {
        for (int j = 0; j < local.cols(); j++) {
            for (int i = 0; i < rows.length; i++) {
                local.set(rows[i], j, packed.get(i, j));
            }
        }
    }

    private static int[] unboxed(List<Integer> rows) {
        return rows.stream().mapToInt(Integer::intValue).toArray();
    }
}
