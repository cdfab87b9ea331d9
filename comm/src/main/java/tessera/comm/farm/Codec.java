package tessera.comm.farm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.function.Function;

/** How a result travels between ranks. */
public record Codec<T>(Function<T, byte[]> encoder, Function<byte[], T> decoder) {
    public static final Codec<byte[]> BYTES = new Codec<>(bytes -> bytes, bytes -> bytes);
    public static final Codec<String> STRING =
            BYTES.as(text -> text.getBytes(UTF_8), bytes -> new String(bytes, UTF_8));
    public static final Codec<Long> LONG = BYTES.as(
            value -> ByteBuffer.allocate(Long.BYTES).putLong(value).array(),
            bytes -> ByteBuffer.wrap(bytes).getLong());
    public static final Codec<Double> DOUBLE = LONG.as(Double::doubleToRawLongBits, Double::longBitsToDouble);
    public static final Codec<double[]> DOUBLES = BYTES.as(Codec::encodeDoubles, Codec::decodeDoubles);

    /** The codec of another type that converts to and from this one, such as a record of a few numbers. */
    public <U> Codec<U> as(Function<U, T> to, Function<T, U> from) {
        return new Codec<>(to.andThen(encoder), decoder.andThen(from));
    }

    private static byte[] encodeDoubles(double[] values) {
        var buffer = ByteBuffer.allocate(Math.multiplyExact(values.length, Double.BYTES));
        buffer.asDoubleBuffer().put(values);
        return buffer.array();
    }

    private static double[] decodeDoubles(byte[] bytes) {
        var values = new double[bytes.length / Double.BYTES];
        ByteBuffer.wrap(bytes).asDoubleBuffer().get(values);
        return values;
    }
}
