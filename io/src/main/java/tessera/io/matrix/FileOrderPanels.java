package tessera.io.matrix;

import java.util.function.Consumer;
import tessera.comm.text.Phase;
import tessera.dmat.DdMatrix;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Layout;
import tessera.grid.Team;
import tessera.io.matrix.StoredArray.ChunkShape;

/**
 * Walks through a matrix in the order of a file, a panel at a time. Each rank's piece of a panel is a few MB that lie
 * together in the file, after those of the rank before. So files are read and written in long runs whatever the matrix's
 * layout, and no rank holds a second copy of its part.
 */
final class FileOrderPanels {
    private static final int PIECE = 1 << 19;

    /** Entries from {@code offset} on, in the file's lines from {@code line} on. Each line is a column of the tile. */
    record Piece(long line, long offset, Tile entries) {}

    private interface Step {
        void take(View part, View panel, Piece mine);
    }

    private final Team everyone;

    /** The matrix, or its transpose, so that the file's lines are its columns. */
    private final View lines;

    private final long height;
    private final long width;

    private FileOrderPanels(DdMatrix matrix, boolean byRows, ChunkShape chunkShape) {
        var entries = new View(matrix.layout(), matrix.local().tile());
        everyone = matrix.grid().everyone();
        lines = byRows ? entries.t() : entries;
        long chunks = Math.max(1, PIECE / chunkShape.lines() / chunkShape.length());
        height = Math.min(lines.rows(), chunks * chunkShape.length());
        long fitting = chunks / Math.max(1, Math.ceilDiv(height, chunkShape.length()));
        long equalShare = Math.ceilDiv(lines.cols(), chunkShape.lines() * everyone.size());
        width = chunkShape.lines() * Math.min(fitting, equalShare);
    }

    /** Fills a matrix with what {@code reader} puts into each piece. Collective; so may {@code reader} be. */
    static void fill(DdMatrix matrix, boolean byRows, ChunkShape chunkShape, Consumer<Piece> reader) {
        new FileOrderPanels(matrix, byRows, chunkShape).forEach((part, panel, mine) -> {
            reader.accept(mine);
            part.copyFrom(panel);
        });
    }

    /** Shows {@code writer} each piece of a matrix. Collective; so may {@code writer} be. */
    static void drain(DdMatrix matrix, boolean byRows, Consumer<Piece> writer) {
        new FileOrderPanels(matrix, byRows, ChunkShape.NONE).forEach((part, panel, mine) -> {
            panel.copyFrom(part);
            writer.accept(mine);
        });
    }

    private void forEach(Step step) {
        if (lines.isEmpty()) {
            return;
        }
        boolean wholeLines = height == lines.rows();
        long down = wholeLines ? height : height * everyone.size();
        long across = wholeLines ? width * everyone.size() : width;
        try (var _ = Phase.of("", Phase.Counted.VALUES, lines.rows() * lines.cols())) {
            for (long left = 0; left < lines.cols(); left += across) {
                for (long top = 0; top < lines.rows(); top += down) {
                    View part = lines.part(
                            top, Math.min(lines.rows(), top + down), left, Math.min(lines.cols(), left + across));
                    View panel = View.zeros(
                            wholeLines
                                    ? new Layout(part.rowAxis().whole(), inTurn(part.cols(), width))
                                    : new Layout(
                                            inTurn(part.rows(), height),
                                            part.colAxis().whole()));
                    long line = wholeLines ? left + everyone.member() * width : left;
                    long offset = wholeLines ? 0 : top + everyone.member() * height;
                    step.take(part, panel, new Piece(line, offset, panel.local()));
                    Phase.advance(Phase.Counted.VALUES, part.rows() * part.cols());
                }
            }
        }
    }

    /** An axis that gives each rank in turn {@code each} indices, until all {@code length} are given out. */
    private Axis inTurn(long length, long each) {
        var counts = new long[everyone.size()];
        for (int rank = 0; rank < counts.length; rank++) {
            counts[rank] = Math.clamp(length - rank * each, 0, each);
        }
        return Axis.contiguous(everyone, counts);
    }
}
