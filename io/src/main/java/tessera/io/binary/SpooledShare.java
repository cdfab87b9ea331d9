package tessera.io.binary;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.comm.text.Phase;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.file.RankCapacity;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.Pieces;
import tessera.table.Spool;
import tessera.table.TextColumn;
import tessera.table.store.PieceSize;
import tessera.table.text.DistinctStrings;

/**
 * Copies a rank's rows of binary files to a {@link Spool}, piece by piece. The copy starts again if a piece holds more text than
 * was expected, or if a later piece or another rank shows that a column's whole numbers need another {@link Sink#form}.
 */
final class SpooledShare {
    /** Runs an action on one of the table's files, given where the wanted columns are among its fields. */
    interface Source {
        void open(int file, Action action);
    }

    interface Action {
        void run(TableFile file, int[] positions) throws IOException;
    }

    private final RowShare share;
    private final List<Kind> kinds;
    private final Source files;
    private final long pieceBytes;
    private final int textColumns;
    private int pieceRows;

    /** The form of each column: the greatest that has been seen, and the least that the copy has. */
    private final int[] forms;

    private final int[] formsWritten;
    private final BitSet rounded = new BitSet();
    private Spool spool;
    private List<Pieces<Column>> columns = List.of();

    /** Collective. */
    SpooledShare(Communicator world, RowShare share, List<Kind> kinds, Source files) {
        this.share = share;
        this.kinds = kinds;
        this.files = files;
        pieceBytes = PieceSize.bytes(world);
        textColumns = (int)
                kinds.stream().filter(kind -> kind.heldAs == ColumnType.TEXT).count();
        pieceRows = PieceSize.rows(
                world, kinds.stream().mapToDouble(SpooledShare::bytesPerRow).sum());
        forms = new int[kinds.size()];
        formsWritten = new int[kinds.size()];
        spool = new Spool((int) share.rows(), false);
        try {
            world.agree(this::copy);
            world.allreduce(Slice.of(forms), Op.MAX);
            world.agree(() -> {
                if (!Arrays.equals(forms, formsWritten)) {
                    copy();
                }
            });
        } catch (TesseraException e) {
            spool.close();
            throw e;
        }
    }

    List<Pieces<Column>> columns() {
        return columns;
    }

    /** The columns in which some row was given a whole number that no double holds. */
    BitSet rounded() {
        return rounded;
    }

    private static double bytesPerRow(Kind kind) {
        return kind.heldAs == ColumnType.TEXT ? PieceSize.BYTES_PER_STRING : Double.BYTES;
    }

    private void copy() {
        spool.close();
        spool = new Spool((int) share.rows(), false);
        Arrays.fill(formsWritten, Integer.MAX_VALUE);
        List<Spool.Writer> writers =
                Stream.generate(spool::column).limit(kinds.size()).toList();
        try (var _ = Phase.of("", Phase.Counted.VALUES, share.rows() * kinds.size())) {
            share.runs()
                    .forEach(
                            run -> files.open(run.file(), (file, positions) -> copyRun(file, positions, run, writers)));
        } catch (RankCapacity.Exceeded _) {
            pieceRows = Math.ceilDiv(pieceRows, 4);
            copy();
            return;
        }
        for (int j = 0; share.rows() == 0 && j < kinds.size(); j++) {
            writers.get(j).add(finish(new Sink(kinds.get(j), 0), j));
        }
        var layout =
                Pieces.ofSizes(share.runs().stream().flatMapToInt(run -> Pieces.sizes((int) run.count(), pieceRows)));
        columns = writers.stream().map(writer -> writer.finish(layout)).toList();
    }

    private void copyRun(TableFile file, int[] positions, RowShare.Run run, List<Spool.Writer> writers)
            throws IOException {
        int width = file.isColumnar() ? 1 : kinds.size();
        for (int left = 0; left < kinds.size(); left += width) {
            // A lone column is read for many pieces at once, so that few of its pages are unpacked twice.
            long piecesAtOnce = width == 1 ? Math.max(1, pieceBytes / 2 / Double.BYTES / pieceRows) : 1;
            for (long done = 0; done < run.count(); ) {
                int rows = (int) Math.min(piecesAtOnce * pieceRows, run.count() - done);
                IntConsumer memory = rows == 1 ? _ -> {} : RankCapacity.textWithin(2 * pieceBytes);
                List<Sink> sinks = kinds.subList(left, left + width).stream()
                        .map(kind -> new Sink(kind, rows, memory))
                        .toList();
                try {
                    file.readInto(
                            sinks, Arrays.copyOfRange(positions, left, left + width), run.first() + done, rows, 0);
                } catch (RankCapacity.Exceeded e) {
                    if (piecesAtOnce == 1) {
                        throw e;
                    }
                    piecesAtOnce = Math.ceilDiv(piecesAtOnce, 4);
                    continue;
                }
                for (int j = left; j < left + width; j++) {
                    add(finish(sinks.get(j - left), j), writers.get(j));
                }
                done += rows;
            }
        }
    }

    /** Cuts some rows into pieces. The text columns of one piece share twice its size equally. */
    private void add(Column column, Spool.Writer writer) {
        for (int from = 0; from < column.size(); from += pieceRows) {
            Column piece =
                    column.size() <= pieceRows ? column : column.slice(from, Math.min(column.size(), from + pieceRows));
            if (piece instanceof TextColumn text
                    && piece.size() > 1
                    && textColumns * DistinctStrings.bytes(text.dictionary()) > 2.0 * (double) pieceBytes) {
                throw new RankCapacity.Exceeded();
            }
            writer.add(piece);
        }
    }

    private Column finish(Sink sink, int column) {
        if (kinds.get(column) == Kind.NUMBER && sink.roundsIntegers()) {
            rounded.set(column);
        }
        forms[column] = Math.max(forms[column], sink.form());
        formsWritten[column] = Math.min(formsWritten[column], forms[column]);
        return sink.finish(forms[column]);
    }
}
