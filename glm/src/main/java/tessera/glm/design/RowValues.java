package tessera.glm.design;

import java.util.function.DoubleUnaryOperator;
import tessera.dmat.local.Tile;

/** A number for each of a rank's rows, handed out a range at a time. They may lie in memory or on disk, or be computed. */
@FunctionalInterface
public interface RowValues {
    /** Writes {@code count} rows from {@code first} on into an array, from the index {@code at}. */
    void fill(int first, int count, double[] into, int at);

    static RowValues of(double[] values) {
        return (first, count, into, at) -> System.arraycopy(values, first, into, at, count);
    }

    static RowValues of(Tile column) {
        return (first, count, into, at) -> System.arraycopy(column.array(), column.index(first, 0), into, at, count);
    }

    default RowValues map(DoubleUnaryOperator function) {
        return (first, count, into, at) -> {
            fill(first, count, into, at);
            Tile.column(into).rows(at, at + count).update(function);
        };
    }

    default double[] toArray(int first, int count) {
        var values = new double[count];
        fill(first, count, values, 0);
        return values;
    }
}
