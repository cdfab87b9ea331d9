package tessera.io.ipc;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import tessera.comm.text.Phase;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.FileKind;
import tessera.io.binary.Sink;
import tessera.io.binary.TableFile;

/** Record batches of one schema, end to end, as a table. */
public final class BatchSequence implements TableFile {
    public static final FileKind ARROW = new FileKind("in Arrow's IPC format");

    private final List<ArrowColumn> columns;
    private final List<DeclaredColumn> fields;
    private final List<ArrowBatch> batches;
    private final LongFunction<List<ArrowBatch>> lastDictionaries;
    private final Closeable source;

    /** Batches in memory, each of which knows its dictionaries. */
    public BatchSequence(List<ArrowColumn> columns, List<ArrowBatch> batches) {
        this(columns, batches, _ -> List.of(), () -> {});
    }

    /** {@code lastDictionaries} gives those in force at the end of a file, which has levels even if it has no batch. */
    BatchSequence(
            List<ArrowColumn> columns,
            List<ArrowBatch> batches,
            LongFunction<List<ArrowBatch>> lastDictionaries,
            Closeable source) {
        this.lastDictionaries = lastDictionaries;
        this.columns = columns;
        this.fields = columns.stream().map(ArrowColumn::field).toList();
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
        var readers = new ArrayList<ArrayDecoder>();
        targets.forEach(target -> readers.add(new ArrayDecoder(columns.get(target.field()), target.sink())));
        long start = 0;
        for (ArrowBatch batch : batches) {
            long from = Math.max(first, start);
            long to = Math.min(first + count, start + batch.rows());
            for (int j = 0; from < to && j < readers.size(); j++) {
                readers.get(j).read(batch, from - start, (int) (to - from), at + (int) (from - first));
                Phase.advance(Phase.Counted.VALUES, to - from);
            }
            start += batch.rows();
        }
    }

    @Override
    public void readDictionaries(int field, DeclaredColumn.Kind kind, Consumer<Sink> each) throws IOException {
        ArrowColumn column = columns.get(field);
        long id = column.dictionary().orElseThrow().dictionaryId();
        Set<List<ArrowBatch>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (List<ArrowBatch> parts : Stream.concat(
                        batches.stream().map(batch -> batch.dictionary(id)), Stream.of(lastDictionaries.apply(id)))
                .toList()) {
            if (seen.add(parts)) {
                each.accept(new ArrayDecoder(column, new Sink(kind, 0)).decodeDictionary(parts));
            }
        }
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
