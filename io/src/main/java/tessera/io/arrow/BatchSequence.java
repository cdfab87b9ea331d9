package tessera.io.arrow;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.FileKind;
import tessera.io.binary.TableFile;

/** Record batches of one schema, end to end, as a table. */
final class BatchSequence implements TableFile {
    static final FileKind ARROW = new FileKind("in Arrow's IPC format");

    private final List<ArrowColumn> leaves;
    private final List<DeclaredColumn> fields;
    private final List<ArrowBatch> batches;
    private final Closeable source;

    BatchSequence(List<ArrowColumn> leaves, List<ArrowBatch> batches, Closeable source) {
        this.leaves = leaves;
        this.fields = leaves.stream().map(ArrowColumn::field).toList();
        this.batches = batches;
        this.source = source;
    }

    @Override
    public List<DeclaredColumn> fields() {
        return fields;
    }

    @Override
    public long rows() {
        return batches.stream().mapToLong(ArrowBatch::rows).reduce(0, Math::addExact);
    }

    @Override
    public void read(long first, int count, List<Target> targets, int at) throws IOException {
        var readers = new ArrayList<ArrowColumn.Reader>();
        targets.forEach(target -> readers.add(leaves.get(target.field()).new Reader(target.sink())));
        long start = 0;
        for (ArrowBatch batch : batches) {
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
