package tessera.io.matrix;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.List;
import tessera.comm.text.Phase;
import tessera.dmat.DdMatrix;
import tessera.dmat.local.Tile;
import tessera.io.Output;
import tessera.io.OutputFile;
import tessera.table.Pieces;
import tessera.table.Table;

/**
 * Writes a header and then little-endian doubles row by row, so that the file is the same on any layout. Each rank writes
 * its own part. Both methods are collective.
 */
final class RowMajorWriter {
    /** About how many entries of a table are put into row order at a time. */
    private static final int BAND_ENTRIES = 1 << 16;

    private RowMajorWriter() {}

    static void write(DdMatrix matrix, Output output, byte[] header) {
        OutputFile file = output.file();
        file.append(matrix.grid().world().rank() == 0 ? out -> out.write(header) : _ -> {});
        FileOrderPanels.drain(
                matrix,
                /* byRows= */ true,
                piece -> {
                    long first = piece.line() * matrix.getNumCols() + piece.offset();
                    file.writeAtPositions(
                            channel -> write(piece.entries(), channel, header.length + first * Double.BYTES));
                });
    }

    static void write(Table table, Output output, byte[] header) {
        OutputFile file = output.file();
        int cols = table.names().size();
        file.append(table.communicator().rank() == 0 ? out -> out.write(header) : _ -> {});
        int band = Math.max(1, BAND_ENTRIES / Math.max(1, cols));
        file.writeAtPositions(channel -> {
            Pieces<Table> pieces = table.pieces();
            for (int k = 0; k < pieces.count() && cols > 0; k++) {
                List<double[]> columns =
                        table.names().stream().map(pieces.get(k)::numbers).toList();
                Pieces.Range range = pieces.range(k);
                for (int top = 0; top < range.size(); top += band) {
                    Tile rows = Tile.zeros(cols, Math.min(band, range.size() - top));
                    for (int j = 0; j < cols; j++) {
                        rows.row(j)
                                .copyFrom(Tile.column(columns.get(j))
                                        .rows(top, top + rows.cols())
                                        .t());
                    }
                    write(rows, channel, header.length + (table.firstRow() + range.from() + top) * cols * Double.BYTES);
                    Phase.advance(Phase.Counted.VALUES, (long) rows.cols() * cols);
                }
            }
        });
    }

    private static void write(Tile entries, FileChannel channel, long position) throws IOException {
        int count = entries.rows() * entries.cols();
        ByteBuffer bytes = ByteBuffer.allocate(count * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asDoubleBuffer().put(entries.array(), 0, count);
        while (bytes.hasRemaining()) {
            channel.write(bytes, position + bytes.position());
        }
    }
}
