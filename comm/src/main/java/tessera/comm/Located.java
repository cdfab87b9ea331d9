package tessera.comm;

/** An extreme value and where it was found. A NaN beats every number, and among equals the lowest index wins. */
public record Located(double value, long index) {
    /** Whether this is chosen over {@code other} in a search for the {@link Op#MIN} or the {@link Op#MAX}. */
    boolean beats(Located other, Op op) {
        if (Double.isNaN(value) != Double.isNaN(other.value)) {
            return Double.isNaN(value);
        }
        if (value < other.value || value > other.value) {
            return (value > other.value) == (op == Op.MAX);
        }
        return index < other.index;
    }

    long[] encode() {
        return new long[] {Double.doubleToLongBits(value), index};
    }

    static Located decode(long[] message) {
        return new Located(Double.longBitsToDouble(message[0]), message[1]);
    }
}
