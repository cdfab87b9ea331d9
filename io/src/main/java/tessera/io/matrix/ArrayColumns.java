package tessera.io.matrix;

import java.io.IOException;
import java.lang.annotation.Target;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tessera.comm.text.Phase;
import tessera.io.Matrices;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.Limits;
import tessera.io.binary.Sink;
import tessera.io.binary.TableFile;
import tessera.io.matrix.StoredArray.ChunkShape;
import tessera.io.matrix.StoredArray.Slab;

/** A stored array as a table. */
final class ArrayColumns implements TableFile {
    /** About how many entries are read at a time. They stay in cache while their columns are picked out. */
    private static final int BAND = 1 << 16;

    private final StoredArray array;
    private final List<DeclaredColumn> fields;

    /** Takes over the array, and closes it in the end. */
    ArrayColumns(StoredArray array) throws IOException {
        this.array = array;
        try {
            fields = Matrices.defaultNames(Limits.check(array.cols(), Limits.MAX_COLUMNS, "columns")).stream()
                    .map(name -> new DeclaredColumn(name, array.kind()))
                    .toList();
        } catch (IOException e) {
            array.close();
            throw e;
        }
    }

    @Override
    public List<DeclaredColumn> fields() {
        return fields;
    }

    @Override
    public long rows() {
        return array.rows();
    }

    @Override
    public boolean isColumnar() {
        return !array.byRows();
    }

    @Override
    public void read(long first, int count, List<Target> targets, int at) throws IOException {
        if (!array.byRows()) {
            for (Target target : targets) {
                readColumn(first, count, target, at);
            }
            return;
        }
        // Strips of columns that are stored apart are read only if they hold a target.
        long width = array.chunkShape().equals(ChunkShape.NONE)
                ? array.cols()
                : array.chunkShape().length();
        var strips = targets.stream()
                .collect(Collectors.groupingBy(
                        target -> target.field() / width * width, TreeMap::new, Collectors.toList()));
        for (var strip : strips.entrySet()) {
            long left = strip.getKey();
            readStrip(first, count, left, (int) Math.min(width, array.cols() - left), strip.getValue(), at);
        }
    }

    private void readColumn(long first, int count, Target target, int at) throws IOException {
        for (int done = 0, length; done < count; done += length) {
            length = Math.min(BAND, count - done);
            convert(array.read(target.field(), 1, first + done, length), 0, 1, target.sink(), at + done, length);
        }
    }

    private void readStrip(long first, int count, long left, int width, List<Target> targets, int at)
            throws IOException {
        long band = array.chunkShape().lines()
                * Math.max(1, BAND / width / array.chunkShape().lines());
        for (int done = 0, lines; done < count; done += lines) {
            lines = (int) Math.min(band - (first + done) % band, count - done);
            Slab slab = array.read(first + done, lines, left, width);
            for (Target target : targets) {
                convert(slab, (int) (target.field() - left), width, target.sink(), at + done, lines);
            }
        }
    }

    private void convert(Slab slab, int first, int step, Sink sink, int at, int count) {
        array.type().decode(slab.bytes(), first, step, sink, at, count);
        array.unpack(slab, first, step, sink.numbers(), at, count);
        Phase.advance(Phase.Counted.VALUES, count);
    }

    @Override
    public void close() throws IOException {
        array.close();
    }
}
