package tessera.io.file;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Slice;

/**
 * A stream of bytes from one rank to another, in bounded chunks. Each side plays its part to the end even if its own
 * input or output fails, so the other never waits in vain; the ranks agree on the failure afterwards.
 */
public final class ByteRelay {
    private static final int TAG = 0;

    /** What the sender writes. It must not communicate. */
    @FunctionalInterface
    public interface Source {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Communicator channel;

    /** Collective. The messages travel apart from any that the program has under way. */
    public ByteRelay(Communicator world) {
        channel = world.cached(ByteRelay.class, Communicator.class, () -> world.split(0, world.rank()));
    }

    public void send(int to, Source source) throws IOException {
        try (var out = new ChunkStream((bytes, length) -> channel.send(Slice.of(bytes, 0, length), to, TAG))) {
            source.writeTo(out);
        } finally {
            channel.send(Slice.of(new byte[0]), to, TAG);
        }
    }

    public void receive(int from, OutputStream out) throws IOException {
        @Nullable IOException failure = null;
        for (byte[] chunk = next(from); chunk.length > 0; chunk = next(from)) {
            try {
                if (failure == null) {
                    out.write(chunk);
                }
            } catch (IOException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private byte[] next(int from) {
        return channel.startReceiveBytes(from, TAG).bytes();
    }
}
