package tessera.io.ipc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** Arrow's Java vectors as a record batch. Their buffers are read in place. */
public final class VectorBatch implements ArrowBatch {
    private final int rows;
    private final DictionaryProvider provider;
    private final Map<Long, List<ArrowBatch>> dictionaries;
    private final List<FieldVector> nodes = new ArrayList<>();
    private final List<ArrowBuf> buffers = new ArrayList<>();
    private final List<Integer> textBuffers = new ArrayList<>();
    private final Map<Integer, Long> nullCounts = new HashMap<>();

    /** {@code dictionaries} holds those of the provider's that were asked for, and may be shared between batches. */
    public VectorBatch(
            List<FieldVector> vectors,
            int rows,
            DictionaryProvider provider,
            Map<Long, List<ArrowBatch>> dictionaries) {
        this.rows = rows;
        this.provider = provider;
        this.dictionaries = dictionaries;
        vectors.forEach(this::add);
    }

    private void add(FieldVector vector) {
        nodes.add(vector);
        List<ArrowBuf> own = vector.getFieldBuffers();
        buffers.addAll(own);
        if (vector instanceof BaseVariableWidthViewVector) {
            textBuffers.add(own.size() - 2);
        }
        vector.getChildrenFromFields().forEach(this::add);
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public long length(int node) {
        return nodes.get(node).getValueCount();
    }

    @Override
    public long nullCount(int node) {
        // A vector counts its nulls anew each time.
        return nullCounts.computeIfAbsent(node, _ -> (long) nodes.get(node).getNullCount());
    }

    @Override
    public int textBuffers(int view) {
        return textBuffers.get(view);
    }

    @Override
    public ByteBuffer bytes(int buffer, long from, long length) {
        return buffers.get(buffer).nioBuffer(from, Math.toIntExact(length)).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public boolean isCompressed() {
        return false;
    }

    @Override
    public List<ArrowBatch> dictionary(long id) {
        return dictionaries.computeIfAbsent(id, _ -> {
            FieldVector values = provider.lookup(id).getVector();
            return List.of(new VectorBatch(List.of(values), values.getValueCount(), provider, dictionaries));
        });
    }
}
