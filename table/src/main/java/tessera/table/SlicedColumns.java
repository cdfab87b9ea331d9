package tessera.table;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A range of rows of some columns. Each is copied when it is first asked for, since the work on a group seldom reads them all. */
final class SlicedColumns extends AbstractList<Column> implements RandomAccess {
    private final List<Column> sources;
    private final int from;
    private final int to;
    private final AtomicReferenceArray<@Nullable Column> slices;

    SlicedColumns(List<Column> sources, int from, int to) {
        this.sources = sources;
        this.from = from;
        this.to = to;
        slices = new AtomicReferenceArray<>(sources.size());
    }

    @Override
    public Column get(int index) {
        if (slices.get(index) == null) {
            slices.compareAndSet(index, null, sources.get(index).slice(from, to));
        }
        return Objects.requireNonNull(slices.get(index));
    }

    @Override
    public int size() {
        return sources.size();
    }
}
