package tessera.io.matrix;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Optional;
import tessera.comm.Communicator;
import tessera.dmat.DdMatrix;
import tessera.dmat.local.Tile;
import tessera.grid.Grid;
import tessera.io.Input;
import tessera.io.MatrixFormat;
import tessera.io.Output;
import tessera.io.OutputFile;
import tessera.io.ReadOptions;
import tessera.io.binary.FileKind;
import tessera.io.binary.ParallelReader;
import tessera.table.Pieces;
import tessera.table.Table;

/** NumPy's {@code .npy}. It is written as doubles by rows, so the file is the same on any layout. */
public final class NpyFormat implements MatrixFormat {
    private static final FileKind NPY = new FileKind("a .npy file");

    /** About how many entries of a table are put into row order at a time. */
    private static final int BAND_ENTRIES = 1 << 16;

    @Override
    public List<String> extensions() {
        return List.of("npy");
    }

    @Override
    public Table read(Communicator world, List<Input> files, ReadOptions options) {
        return new ParallelReader(NPY, file -> new ArrayColumns(NpyArray.open(file))).read(world, files, options);
    }

    @Override
    public Optional<DdMatrix> readMatrix(Grid grid, Input file) {
        return file.isStream()
                ? Optional.empty()
                : Optional.of(ArrayReader.read(grid, NPY, file, () -> NpyArray.open(file)));
    }

    @Override
    public void writeMatrix(DdMatrix matrix, Output output, String extension) {
        OutputFile file = output.file();
        byte[] header = NpyHeader.ofDoubles(matrix.getNumRows(), matrix.getNumCols());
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

    @Override
    public void writeNumbers(Table table, Output output, String extension) {
        OutputFile file = output.file();
        int cols = table.names().size();
        byte[] header = NpyHeader.ofDoubles(table.rowCount(), cols);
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
