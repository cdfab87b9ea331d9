package tessera.io.matrix;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedOutputStream;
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
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Pieces;
import tessera.table.Table;

/** Matrix Market text, plain or gzipped. It is written as an array, with the fewest digits that give each value back. */
public final class MarketFormat implements MatrixFormat {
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
        FileOrderPanels.drain(matrix, /* byRows= */ false, piece -> append(output, lines(piece.entries()), gzip));
    }

    @Override
    public void writeNumbers(Table table, Output output, String extension) {
        boolean gzip =
                start(table.communicator(), table.rowCount(), table.names().size(), output, extension);
        for (String name : table.names()) {
            Pieces<double[]> column = table.numberPieces(name);
            output.append(part -> {
                try (var out = new BufferedOutputStream(gzip ? new GZIPOutputStream(part) : part)) {
                    for (int k = 0; k < column.count(); k++) {
                        for (double value : column.get(k)) {
                            out.write(line(value).getBytes(US_ASCII));
                        }
                        Phase.advance(Phase.Counted.VALUES, column.range(k).size());
                    }
                }
            });
        }
    }

    /** Writes the header, and returns whether the file is gzipped. */
    private static boolean start(Communicator world, long rows, long cols, Output output, String extension) {
        boolean gzip = extension.toLowerCase(Locale.ROOT).endsWith(".gz");
        append(
                output,
                world.rank() == 0 ? "%%MatrixMarket matrix array real general\n" + rows + " " + cols + "\n" : "",
                gzip);
        return gzip;
    }

    private static String line(double value) {
        return NumberColumn.format(ColumnType.NUMBER, value) + "\n";
    }

    private static String lines(Tile entries) {
        var text = new StringBuilder();
        for (int k = 0; k < entries.rows() * entries.cols(); k++) {
            text.append(line(entries.array()[k]));
        }
        return text.toString();
    }

    /** Gzip members that follow one another are one gzip file. */
    private static void append(Output output, String text, boolean gzip) {
        output.append(text.isEmpty() ? _ -> {} : out -> write(text, gzip ? new GZIPOutputStream(out) : out));
    }

    private static void write(String text, OutputStream out) throws IOException {
        try (out) {
            out.write(text.getBytes(US_ASCII));
        }
    }
}
