package tessera.comm.transport;

import tessera.comm.Slice;
import tessera.comm.message.Envelope;

/** A short message that owns a copy of its data, so that its sender is done at once. */
public record EagerMessage(Envelope envelope, Slice data) implements Transfer, Arrival {
    public static final int MAX_BYTES = 8 << 10;

    @Override
    public Slice.Type type() {
        return data.type();
    }

    @Override
    public int length() {
        return data.length();
    }

    @Override
    public void deliverTo(Receive receive) {
        receive.store(data, 0);
    }

    @Override
    public boolean deliver() {
        return true;
    }

    @Override
    public boolean advance() {
        return true;
    }
}
