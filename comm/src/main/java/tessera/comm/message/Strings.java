package tessera.comm.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A list of strings as a message: each is its length in bytes, then its UTF-8. */
public final class Strings {
    private Strings() {}

    public static byte[] encode(List<String> strings) {
        List<byte[]> parts = strings.stream().map(s -> s.getBytes(UTF_8)).toList();
        long size = parts.stream().mapToLong(p -> Integer.BYTES + p.length).sum();
        var buffer = ByteBuffer.allocate(Math.toIntExact(size));
        parts.forEach(part -> buffer.putInt(part.length).put(part));
        return buffer.array();
    }

    public static List<String> decode(byte[] bytes) {
        List<String> strings = new ArrayList<>();
        for (var buffer = ByteBuffer.wrap(bytes); buffer.hasRemaining(); ) {
            int length = buffer.getInt();
            strings.add(new String(bytes, buffer.position(), length, UTF_8));
            buffer.position(buffer.position() + length);
        }
        return List.copyOf(strings);
    }
}
