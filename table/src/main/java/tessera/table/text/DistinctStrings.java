package tessera.table.text;

import static tessera.table.text.ByteMessages.decode;
import static tessera.table.text.ByteMessages.encode;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.table.store.PieceSize;
import tessera.table.store.ScratchFile;

/** Questions about the distinct strings over all ranks, answered without any rank seeing them all. Collective. */
public final class DistinctStrings {
    /** By Unicode code point, where {@link String#compareTo} goes by UTF-16 unit. */
    public static final Comparator<String> ORDER = DistinctStrings::compareCodePoints;

    /** Two odd multipliers, so that the strings of one bucket still spread over all ranks. */
    private static final int RANK_MIXER = 0x9e3779b9;

    private static final int BUCKET_MIXER = 0x85ebca6b;

    private DistinctStrings() {}

    /** The first {@code limit} distinct strings in {@link #ORDER}, or all if there are fewer. Replicated. */
    public static List<String> first(Communicator world, Stream<String> mine, int limit) {
        List<String> least = least(mine, limit);
        return world.size() == 1
                ? least
                : decode(world.combine(
                        encode(least),
                        (a, b) -> encode(least(Stream.concat(decode(a).stream(), decode(b).stream()), limit))));
    }

    /** About how much memory some distinct strings take. Not collective. */
    public static double bytes(Collection<String> strings) {
        return strings.stream()
                .mapToDouble(text -> (double) PieceSize.BYTES_PER_STRING + text.length())
                .sum();
    }

    /**
     * The number of distinct strings in all parts. If they might not fit in memory together, they are sorted by hash into buckets
     * in a scratch file, which are counted one at a time.
     *
     * @param parts gives this rank's parts afresh on each call
     */
    public static long count(Communicator world, Supplier<Stream<List<String>>> parts) {
        // A string is held as it is, as it is sent, and as it is received.
        double bytes = world.allreduce(
                3 * parts.get().mapToDouble(DistinctStrings::bytes).sum(), Op.MAX);
        if (PieceSize.fitsWhole(world, bytes)) {
            return count(world, parts.get().flatMap(List::stream).toList());
        }
        int buckets = 1 + (int) (bytes / 2 / (double) world.allreduce(PieceSize.bytes(world), Op.MIN));
        try (var file = new ScratchFile()) {
            long[] next = world.agree(() -> parts.get()
                    .mapToLong(part -> append(file, byHash(part, buckets, BUCKET_MIXER)))
                    .toArray());
            long count = 0;
            for (int bucket = 0; bucket < buckets; bucket++) {
                var mine = new HashSet<String>();
                for (int part = 0; part < next.length; part++) {
                    byte[] message = file.message(next[part]);
                    next[part] += Integer.BYTES + message.length;
                    mine.addAll(decode(message));
                }
                count += count(world, mine);
            }
            return count;
        }
    }

    /** Writes messages end to end, and returns the position of the first. */
    private static long append(ScratchFile file, List<byte[]> messages) {
        long start = file.reserve(0);
        messages.forEach(file::append);
        return start;
    }

    /** The strings as some messages, of which each string's hash picks one. */
    private static List<byte[]> byHash(Collection<String> strings, int count, int mixer) {
        List<List<String>> shares =
                Stream.<List<String>>generate(ArrayList::new).limit(count).toList();
        strings.forEach(value -> shares.get(
                        (int) ((Integer.toUnsignedLong(value.hashCode() * mixer) * count) >>> Integer.SIZE))
                .add(value));
        return shares.stream().map(ByteMessages::encode).toList();
    }

    /** The number of distinct strings. Each is counted by the rank that its hash picks. */
    public static long count(Communicator world, Collection<String> mine) {
        List<byte[]> incoming = ByteMessages.exchange(world, byHash(mine, world.size(), RANK_MIXER));
        var distinct = new HashSet<String>();
        incoming.forEach(bytes -> distinct.addAll(decode(bytes)));
        return world.allreduce((long) distinct.size(), Op.SUM);
    }

    private static List<String> least(Stream<String> values, int limit) {
        var least = new TreeSet<>(ORDER);
        values.forEach(value -> {
            if ((least.size() < limit || (limit > 0 && ORDER.compare(value, least.last()) < 0))
                    && least.add(value)
                    && least.size() > limit) {
                least.pollLast();
            }
        });
        return List.copyOf(least);
    }

    private static int compareCodePoints(String a, String b) {
        int shared = Math.min(a.length(), b.length());
        for (int i = 0; i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return Integer.compare(a.codePointAt(i), b.codePointAt(i));
            }
        }
        return Integer.compare(a.length(), b.length());
    }
}
