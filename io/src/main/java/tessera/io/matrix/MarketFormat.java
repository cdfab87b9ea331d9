package tessera.io.matrix;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.text.Phase;
import tessera.dmat.DdMatrix;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.io.Input;
import tessera.io.Matrices;
import tessera.io.MatrixFormat;
import tessera.io.Output;
import tessera.io.ReadOptions;
import tessera.io.binary.Limits;
import tessera.io.binary.RowShare;
import tessera.io.file.FileFailure;
import tessera.io.file.ValueBytes;
import tessera.table.Pieces;
import tessera.table.Table;

/** Matrix Market text, plain or gzipped. It is written as an array, with the fewest digits that give each value back. */
public final class MarketFormat implements MatrixFormat {
    private static final int BUFFER_BYTES = 1 << 15;

    @Override
    public List<String> extensions() {
        return List.of("mtx", "mtx.gz");
    }

    @Override
    public Optional<DdMatrix> readMatrix(Grid grid, Input file) {
        return Optional.of(MarketReader.read(grid, file));
    }

    @Override
    public Table read(Communicator world, List<Input> files, ReadOptions options) {
        var grid = Grid.of(world);
        var parts = new ArrayList<DdMatrix>();
        for (Input file : files) {
            parts.add(MarketReader.read(grid, file));
            checkColumns(files.getFirst(), parts.getFirst(), file, parts.getLast());
        }
        Table all = Matrices.toTable(stack(grid, parts));
        var share = RowShare.of(parts.stream().mapToLong(DdMatrix::getNumRows).toArray(), world.rank(), world.size());
        Table.Builder table = Table.builder(world).rows(all.localRowCount()).origins(share.origins(files));
        Set<String> wanted = Set.copyOf(options.select(all.names()));
        for (int j = 0; j < all.names().size(); j++) {
            if (wanted.contains(all.names().get(j))) {
                table.add(all.names().get(j), all.columns().get(j));
            }
        }
        return table.build();
    }

    private static void checkColumns(Input firstFile, DdMatrix first, Input file, DdMatrix part) {
        if (part.getNumCols() > Limits.MAX_COLUMNS) {
            throw new TesseraException(FileFailure.subject(file.name()) + " has " + part.getNumCols()
                    + " columns, and a table may have at most " + Limits.MAX_COLUMNS + ".");
        }
        if (part.getNumCols() != first.getNumCols()) {
            throw new TesseraException(firstFile.name() + " has " + first.getNumCols() + " columns and " + file.name()
                    + " has " + part.getNumCols() + ", so they are not parts of one table.");
        }
    }

    private static DdMatrix stack(Grid grid, List<DdMatrix> parts) {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        long rows = parts.stream().mapToLong(DdMatrix::getNumRows).sum();
        DdMatrix all = DdMatrix.zeros(grid, rows, parts.getFirst().getNumCols());
        long top = 0;
        for (DdMatrix part : parts) {
            new View(all.layout(), all.local().tile())
                    .rows(top, top + part.getNumRows())
                    .copyFrom(new View(part.layout(), part.local().tile()));
            top += part.getNumRows();
        }
        return all;
    }

    @Override
    public void writeMatrix(DdMatrix matrix, Output output, String extension) {
        boolean gzip = start(matrix.grid().world(), matrix.getNumRows(), matrix.getNumCols(), output, extension);
        FileOrderPanels.drain(
                matrix,
                /* byRows= */ false,
                piece -> {
                    Tile entries = piece.entries();
                    append(
                            output,
                            entries.rows() * entries.cols() == 0,
                            out -> writeLines(entries.array(), entries.rows() * entries.cols(), out),
                            gzip);
                });
    }

    @Override
    public void writeNumbers(Table table, Output output, String extension) {
        boolean gzip =
                start(table.communicator(), table.rowCount(), table.names().size(), output, extension);
        for (String name : table.names()) {
            Pieces<double[]> column = table.numberPieces(name);
            output.append(part -> {
                try (var out = gzip ? new GZIPOutputStream(part) : part) {
                    for (int k = 0; k < column.count(); k++) {
                        writeLines(column.get(k), column.range(k).size(), out);
                        Phase.advance(Phase.Counted.VALUES, column.range(k).size());
                    }
                }
            });
        }
    }

    /** Writes the header, and returns whether the file is gzipped. */
    private static boolean start(Communicator world, long rows, long cols, Output output, String extension) {
        boolean gzip = extension.toLowerCase(Locale.ROOT).endsWith(".gz");
        byte[] header = ("%%MatrixMarket matrix array real general\n" + rows + " " + cols + "\n").getBytes(US_ASCII);
        append(output, world.rank() > 0, out -> out.write(header), gzip);
        return gzip;
    }

    private static void writeLines(double[] values, int count, OutputStream out) throws IOException {
        var lines = new byte[BUFFER_BYTES + ValueBytes.LONGEST];
        int length = 0;
        for (int k = 0; k < count; k++) {
            length = ValueBytes.number(values[k], lines, length);
            lines[length++] = '\n';
            if (length >= BUFFER_BYTES || k == count - 1) {
                out.write(lines, 0, length);
                length = 0;
            }
        }
    }

    /** Gzip members that follow one another are one gzip file. */
    private static void append(Output output, boolean isEmpty, Output.Part text, boolean gzip) {
        output.append(
                isEmpty
                        ? _ -> {}
                        : part -> {
                            try (var out = gzip ? new GZIPOutputStream(part) : part) {
                                text.writeTo(out);
                            }
                        });
    }
}
