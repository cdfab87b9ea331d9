package tessera.table.text;

import java.util.List;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.comm.TesseraException;

/** Messages whose length the receiver does not know beforehand, such as lists of strings. */
public final class ByteMessages {
    private static final long LARGEST_BYTES = Integer.MAX_VALUE - 64;

    private ByteMessages() {}

    /** Room for a message, or an error if no array is that long. */
    public static byte[] allocate(long bytes) {
        if (bytes > LARGEST_BYTES) {
            throw new TesseraException("One rank cannot send another more than 2 GB of a column. Use more ranks.");
        }
        return new byte[(int) bytes];
    }

    public static byte[] encode(List<String> strings) {
        return Utf8List.of(strings).encode();
    }

    public static List<String> decode(byte[] message) {
        return Utf8List.decode(message);
    }

    /** Sends each rank a message, and returns those that the ranks sent here. Collective. */
    public static List<byte[]> exchange(Communicator world, List<byte[]> outgoing) {
        var lengths = new int[world.size()];
        world.alltoall(Slice.of(outgoing.stream().mapToInt(part -> part.length).toArray()), Slice.of(lengths));
        List<byte[]> incoming = IntStream.of(lengths).mapToObj(byte[]::new).toList();
        world.alltoall(slices(outgoing), slices(incoming));
        return incoming;
    }

    private static Slice[] slices(List<byte[]> messages) {
        return messages.stream().map(Slice::of).toArray(Slice[]::new);
    }
}
