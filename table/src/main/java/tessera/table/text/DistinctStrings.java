package tessera.table.text;

import static tessera.table.text.ByteMessages.decode;
import static tessera.table.text.ByteMessages.encode;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.Op;

/** Questions about the distinct strings over all ranks, answered without any rank seeing them all. Collective. */
public final class DistinctStrings {
    /** By Unicode code point, where {@link String#compareTo} goes by UTF-16 unit. */
    public static final Comparator<String> ORDER = DistinctStrings::compareCodePoints;

    private DistinctStrings() {}

    /** The first {@code limit} distinct strings in {@link #ORDER}, or all if there are fewer. Replicated. */
    public static List<String> first(Communicator world, Collection<String> mine, int limit) {
        if (world.size() == 1) {
            return least(mine, limit);
        }
        return decode(world.combine(
                encode(least(mine, limit)),
                (a, b) -> encode(least(
                        Stream.concat(decode(a).stream(), decode(b).stream()).toList(), limit))));
    }

    /** The number of distinct strings. Each is counted by the rank that its hash picks. */
    public static long count(Communicator world, Collection<String> mine) {
        int ranks = world.size();
        var shares = new ArrayList<List<String>>();
        for (int rank = 0; rank < ranks; rank++) {
            shares.add(new ArrayList<>());
        }
        mine.forEach(value -> shares.get(Math.floorMod(value.hashCode(), ranks)).add(value));
        List<byte[]> incoming = ByteMessages.exchange(
                world, shares.stream().map(ByteMessages::encode).toList());
        var distinct = new HashSet<String>();
        incoming.forEach(bytes -> distinct.addAll(decode(bytes)));
        return world.allreduce((long) distinct.size(), Op.SUM);
    }

    private static List<String> least(Collection<String> values, int limit) {
        var sorted = new ArrayList<>(values);
        sorted.sort(ORDER);
        var least = new ArrayList<String>();
        for (int k = 0; k < sorted.size() && least.size() < limit; k++) {
            if (k == 0 || !sorted.get(k).equals(sorted.get(k - 1))) {
                least.add(sorted.get(k));
            }
        }
        return least;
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
