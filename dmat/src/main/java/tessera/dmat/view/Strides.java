package tessera.dmat.view;

import tessera.dmat.local.Tile;
import tessera.dmat.loop.Strided;
import tessera.grid.redistribution.StridedArray;

/** A tile of doubles as the inner loops take it. {@link Tile} is exported, so it cannot return their types itself. */
public final class Strides {
    private Strides() {}

    public static StridedArray forCopying(Tile tile) {
        return new StridedArray(tile.array(), tile.offset(), down(tile), down(tile.t()));
    }

    static Strided forEntries(Tile tile) {
        return new Strided(tile.array(), tile.offset(), tile.rows(), tile.cols(), down(tile), down(tile.t()));
    }

    private static int down(Tile tile) {
        return tile.isTransposed() ? tile.stride() : 1;
    }
}
