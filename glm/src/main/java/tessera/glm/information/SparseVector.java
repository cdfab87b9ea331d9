package tessera.glm.information;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The entries of a vector that are not 0. Nobody may change its arrays.
 *
 * @param indices ascending
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by content.
public record SparseVector(int[] indices, double[] values) {
    public static SparseVector of(double[] dense) {
        int[] indices =
                IntStream.range(0, dense.length).filter(j -> dense[j] != 0).toArray();
        return new SparseVector(
                indices, IntStream.of(indices).mapToDouble(j -> dense[j]).toArray());
    }

    /** How many entries it has. */
    public int count() {
        return indices.length;
    }

    public double[] toDense(int length) {
        var dense = new double[length];
        for (int k = 0; k < indices.length; k++) {
            dense[indices[k]] = values[k];
        }
        return dense;
    }

    public SparseVector dividedBy(double divisor) {
        var quotients = new double[values.length];
        Arrays.setAll(quotients, k -> values[k] / divisor);
        return new SparseVector(indices, quotients);
    }

    public double dot(double[] dense) {
        double sum = 0;
        for (int k = 0; k < indices.length; k++) {
            sum += values[k] * dense[indices[k]];
        }
        return sum;
    }

    public double squaredLength() {
        double sum = 0;
        for (double value : values) {
            sum += value * value;
        }
        return sum;
    }

    /** Adds a multiple of this vector to a dense one. */
    public void addTo(double[] dense, double factor) {
        for (int k = 0; k < indices.length; k++) {
            dense[indices[k]] += factor * values[k];
        }
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof SparseVector that
                && Arrays.equals(indices, that.indices)
                && Arrays.equals(values, that.values);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(indices) + Arrays.hashCode(values);
    }

    @Override
    public String toString() {
        return Arrays.toString(values) + " at " + Arrays.toString(indices);
    }
}
