package tessera.io.arrow;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tessera.io.binary.Field;
import tessera.io.binary.FileKind;
import tessera.io.binary.TableFile;

/** Record batches of one schema, end to end, as a table. */
final class Batches implements TableFile {
    static final FileKind ARROW = new FileKind("in Arrow's IPC format");

    private final List<Leaf> leaves;
    private final List<Field> fields;
    private final List<Batch> batches;
    private final Closeable source;

    Batches(List<Leaf> leaves, List<Batch> batches, Closeable source) {
        this.leaves = leaves;
        this.fields = leaves.stream().map(Leaf::field).toList();
        this.batches = batches;
        this.source = source;
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public long rows() {
        return batches.stream().mapToLong(Batch::rows).reduce(0, Math::addExact);
    }

    @Override
    public void read(long first, int count, List<Target> targets, int at) throws IOException {
        var readers = new ArrayList<Leaf.Reader>();
        targets.forEach(target -> readers.add(leaves.get(target.field()).new Reader(target.sink())));
        long start = 0;
        for (Batch batch : batches) {
            long from = Math.max(first, start);
            long to = Math.min(first + count, start + batch.rows());
            for (int j = 0; from < to && j < readers.size(); j++) {
                readers.get(j).read(batch, from - start, (int) (to - from), at + (int) (from - first));
            }
            start += batch.rows();
        }
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
