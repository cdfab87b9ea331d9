package tessera.comm.transport;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import tessera.comm.Slice;
import tessera.comm.message.Envelope;

/**
 * A message between two threads: one copy, straight from the sender's array to the receiver's. Whichever of them waits
 * for it takes the next piece, so neither depends on the other being idle, and two idle ranks copy twice as fast.
 */
public final class RendezvousMessage implements Transfer, Arrival {
    private static final int PIECE_BYTES = 32 << 10;

    private final Envelope envelope;
    private final Slice data;
    private final IntConsumer wake;
    private final int pieceLength;
    private final int pieces;
    private final AtomicInteger claimed = new AtomicInteger();
    private final AtomicInteger stored = new AtomicInteger();
    private volatile @Nullable Receive receive;

    public RendezvousMessage(Envelope envelope, Slice data, IntConsumer wake) {
        this.envelope = envelope;
        this.data = data;
        this.wake = wake;
        this.pieceLength = Math.max(PIECE_BYTES / data.type().bytes, data.length() / 64);
        this.pieces = Math.ceilDiv(data.length(), pieceLength);
    }

    @Override
    public Envelope envelope() {
        return envelope;
    }

    @Override
    public Slice.Type type() {
        return data.type();
    }

    @Override
    public int length() {
        return data.length();
    }

    @Override
    public void deliverTo(Receive target) {
        receive = target;
        wake.accept(envelope.source());
    }

    @Override
    public boolean deliver() {
        return advance();
    }

    @Override
    public boolean advance() {
        Receive target = receive;
        if (target == null) {
            return false;
        }
        for (int piece = claimed.get(); piece < pieces; piece = claimed.get()) {
            if (claimed.compareAndSet(piece, piece + 1)) {
                target.store(data.atMost(piece * pieceLength, pieceLength), piece * pieceLength);
                if (stored.incrementAndGet() == pieces) {
                    wake.accept(envelope.source());
                    wake.accept(envelope.destination());
                }
            }
        }
        return stored.get() == pieces;
    }
}
