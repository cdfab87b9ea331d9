package tessera.glm.design;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import tessera.dmat.local.Tile;
import tessera.table.Pieces;

/** A number for each of a rank's rows, handed out a range at a time. They may lie in memory or on disk, or be computed. */
@FunctionalInterface
public interface RowValues extends Pieces.Numbers {

    /** Values that lie in an array from an offset on, and so can be read without a copy. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    record InArray(double[] array, int offset) implements RowValues {
        @Override
        public void fill(int first, int count, double[] into, int at) {
            System.arraycopy(array, offset + first, into, at, count);
        }
    }

    static RowValues of(double[] values) {
        return new InArray(values, 0);
    }

    static RowValues of(Tile column) {
        return new InArray(column.array(), column.offset());
    }

    /** Values that are whole, or that have {@link Pieces#numbers}. */
    static RowValues of(Pieces<double[]> values) {
        return values.isWhole() ? of(values.get(0)) : values.numbers().orElseThrow()::fill;
    }

    static RowValues constant(double value) {
        return (_, count, into, at) -> Arrays.fill(into, at, at + count, value);
    }

    /** With 0 in some rows. Nobody may change the set afterwards. */
    default RowValues zeroIn(BitSet rows) {
        if (rows.isEmpty()) {
            return this;
        }
        return (first, count, into, at) -> {
            fill(first, count, into, at);
            rows.get(first, first + count).stream().forEach(i -> into[at + i] = 0);
        };
    }

    default RowValues map(DoubleUnaryOperator function) {
        return (first, count, into, at) -> {
            fill(first, count, into, at);
            Tile.column(into).rows(at, at + count).update(function);
        };
    }

    default RowValues zip(RowValues other, DoubleBinaryOperator function) {
        return (first, count, into, at) -> {
            fill(first, count, into, at);
            double[] others = other.toArray(first, count);
            for (int i = 0; i < count; i++) {
                into[at + i] = function.applyAsDouble(into[at + i], others[i]);
            }
        };
    }

    default double[] toArray(int first, int count) {
        var values = new double[count];
        fill(first, count, values, 0);
        return values;
    }
}
