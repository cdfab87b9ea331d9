package tessera.table.text;

import static tessera.table.text.ByteMessages.decode;
import static tessera.table.text.ByteMessages.encode;

import java.util.Arrays;
import java.util.Comparator;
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

    /** The same for a limit so high that sorting all of a rank's strings costs less than picking from them. */
    public static Utf8List sorted(Communicator world, List<String> mine, int limit) {
        return Utf8List.decode(world.combine(
                sorted(Utf8List.of(mine), limit),
                (a, b) -> sorted(Utf8List.concat(List.of(Utf8List.decode(a), Utf8List.decode(b))), limit)));
    }

    private static byte[] sorted(Utf8List strings, int limit) {
        RadixOrder order = strings.order();
        int[] firsts = order.starts();
        int count = Math.min(limit, firsts.length - 1);
        for (int k = 0; k < count; k++) {
            firsts[k] = order.items()[firsts[k]];
        }
        return strings.take(firsts, count).encode();
    }

    /** About how much memory some distinct strings take. Not collective. */
    public static double bytes(List<String> strings) {
        return (double) PieceSize.BYTES_PER_STRING * strings.size()
                + Utf8List.of(strings).start(strings.size());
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
        // In memory, all parts also have to fit in one array.
        if (bytes / 3 < Integer.MAX_VALUE && PieceSize.fitsWhole(world, bytes)) {
            return count(world, Utf8List.concat(parts.get().map(Utf8List::of).toList()));
        }
        int buckets = 1 + (int) (bytes / 2 / (double) world.allreduce(PieceSize.bytes(world), Op.MIN));
        try (var file = new ScratchFile()) {
            long[] next = world.agree(() -> parts.get()
                    .mapToLong(part -> append(file, byHash(part, buckets, BUCKET_MIXER)))
                    .toArray());
            long count = 0;
            for (int bucket = 0; bucket < buckets; bucket++) {
                var mine = new Utf8List.Builder();
                for (int part = 0; part < next.length; part++) {
                    byte[] message = file.message(next[part]);
                    next[part] += Integer.BYTES + message.length;
                    addAll(message, mine);
                }
                count += count(world, mine.build());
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
    private static List<byte[]> byHash(List<String> strings, int count, int mixer) {
        var shares = new Utf8List.Builder[count];
        Arrays.setAll(shares, _ -> new Utf8List.Builder());
        strings.forEach(value ->
                shares[(int) ((Integer.toUnsignedLong(value.hashCode() * mixer) * count) >>> Integer.SIZE)].append(
                        value));
        return Stream.of(shares).map(share -> share.build().encode()).toList();
    }

    /** The number of distinct strings. Each is counted by the rank that its hash picks. */
    public static long count(Communicator world, List<String> mine) {
        var distinct = new Utf8List.Builder();
        ByteMessages.exchange(world, byHash(mine, world.size(), RANK_MIXER))
                .forEach(message -> addAll(message, distinct));
        return world.allreduce((long) distinct.size(), Op.SUM);
    }

    private static void addAll(byte[] message, Utf8List.Builder distinct) {
        Utf8List strings = Utf8List.decode(message);
        for (int k = 0; k < strings.size(); k++) {
            distinct.code(strings, k);
        }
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
