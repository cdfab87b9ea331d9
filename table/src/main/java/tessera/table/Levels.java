package tessera.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;

/** Questions about the distinct strings over all ranks, answered without any rank seeing them all. Collective. */
public final class Levels {
    private Levels() {}

    /** The first {@code limit} distinct strings in {@link TextColumn#ORDER}, or all if there are fewer. Replicated. */
    public static List<String> first(Communicator world, Collection<String> mine, int limit) {
        return decode(world.combine(
                least(mine.stream(), limit),
                (a, b) -> least(Stream.concat(decode(a).stream(), decode(b).stream()), limit)));
    }

    /** The number of distinct strings. Each is counted by the rank that its hash picks. */
    public static long count(Communicator world, Collection<String> mine) {
        int ranks = world.size();
        var shares = new ArrayList<List<String>>();
        for (int rank = 0; rank < ranks; rank++) {
            shares.add(new ArrayList<>());
        }
        mine.forEach(value -> shares.get(Math.floorMod(value.hashCode(), ranks)).add(value));
        List<byte[]> outgoing = shares.stream().map(Levels::encode).toList();
        var lengths = new int[ranks];
        world.alltoall(
                Slice.of(outgoing.stream().mapToInt(bytes -> bytes.length).toArray()), Slice.of(lengths));
        List<byte[]> incoming = Arrays.stream(lengths).mapToObj(byte[]::new).toList();
        world.alltoall(slices(outgoing), slices(incoming));
        var distinct = new HashSet<String>();
        incoming.forEach(bytes -> distinct.addAll(decode(bytes)));
        return world.allreduce((long) distinct.size(), Op.SUM);
    }

    private static Slice[] slices(List<byte[]> arrays) {
        return arrays.stream().map(Slice::of).toArray(Slice[]::new);
    }

    private static byte[] least(Stream<String> values, int limit) {
        return encode(values.sorted(TextColumn.ORDER).distinct().limit(limit).toList());
    }

    private static byte[] encode(List<String> values) {
        List<byte[]> parts = values.stream().map(value -> value.getBytes(UTF_8)).toList();
        long size = parts.stream()
                .mapToLong(part -> Integer.BYTES + (long) part.length)
                .sum();
        var buffer = ByteBuffer.allocate(Math.toIntExact(size));
        parts.forEach(part -> buffer.putInt(part.length).put(part));
        return buffer.array();
    }

    private static List<String> decode(byte[] bytes) {
        var buffer = ByteBuffer.wrap(bytes);
        var values = new ArrayList<String>();
        while (buffer.hasRemaining()) {
            var part = new byte[buffer.getInt()];
            buffer.get(part);
            values.add(new String(part, UTF_8));
        }
        return values;
    }
}
