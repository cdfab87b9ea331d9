package tessera.dmat.tall;

import java.util.Arrays;
import tessera.comm.Communicator;
import tessera.dmat.local.Tile;

/** Stored tiles of equal height, read as the columns of one tall matrix. */
final class SideBySide implements RowBlocks {
    private final Communicator world;
    private final Tile[] tiles;

    SideBySide(Communicator world, Tile[] tiles) {
        this.world = world;
        this.tiles = tiles;
    }

    @Override
    public Communicator world() {
        return world;
    }

    @Override
    public int cols() {
        return Arrays.stream(tiles).mapToInt(Tile::cols).sum();
    }

    @Override
    public int localRows() {
        return tiles[0].rows();
    }

    @Override
    public void fill(int first, Tile block) {
        int col = 0;
        for (Tile tile : tiles) {
            block.cols(col, col + tile.cols()).copyFrom(tile.rows(first, first + block.rows()));
            col += tile.cols();
        }
    }
}
