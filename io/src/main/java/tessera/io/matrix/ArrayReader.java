package tessera.io.matrix;

import java.io.IOException;
import tessera.comm.Communicator;
import tessera.dmat.DdMatrix;
import tessera.dmat.local.Tile;
import tessera.grid.Grid;
import tessera.io.Input;
import tessera.io.binary.FileKind;
import tessera.io.binary.FileKind.Reading;
import tessera.io.file.FileFailure;

/** Reads a stored array into a matrix, every rank through its own handle on the file. */
final class ArrayReader {
    private ArrayReader() {}

    /** Collective. */
    static DdMatrix read(Grid grid, FileKind format, Input file, Reading<StoredArray> open) {
        Communicator world = grid.world();
        try (StoredArray array = world.agree(() -> format.guard(file.name(), open))) {
            DdMatrix matrix = DdMatrix.zeros(grid, array.rows(), array.cols());
            FileOrderPanels.fill(
                    matrix,
                    array.byRows(),
                    array.chunkShape(),
                    piece -> world.agree(() -> format.guard(file.name(), () -> fill(piece, array))));
            return matrix;
        } catch (IOException e) {
            throw FileFailure.reading(file.name(), e);
        }
    }

    private static Tile fill(FileOrderPanels.Piece piece, StoredArray array) throws IOException {
        Tile tile = piece.entries();
        int count = tile.rows() * tile.cols();
        if (count > 0) {
            var slab = array.read(piece.line(), tile.cols(), piece.offset(), tile.rows());
            array.type().decode(slab.bytes(), 0, 1, tile.array(), 0, count);
            array.unpack(slab, 0, 1, tile.array(), 0, count);
        }
        return tile;
    }
}
