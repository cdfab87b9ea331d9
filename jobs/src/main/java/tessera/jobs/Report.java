package tessera.jobs;

import java.nio.ByteBuffer;

/**
 * A piece of a job's output, on its way to rank 0.
 *
 * @param last whether the job has ended
 * @param failure in the last piece, why the job failed; otherwise empty
 */
@SuppressWarnings("ArrayRecordComponent") // a message, which is never compared
record Report(long job, byte[] out, byte[] err, boolean last, String failure) {
    byte[] encode() {
        byte[] cause = Raw.bytes(Raw.of(failure));
        return ByteBuffer.allocate(Long.BYTES + 1 + 2 * Integer.BYTES + out.length + err.length + cause.length)
                .putLong(job)
                .put((byte) (last ? 1 : 0))
                .putInt(out.length)
                .put(out)
                .putInt(err.length)
                .put(err)
                .put(cause)
                .array();
    }

    static Report decode(byte[] message) {
        var in = ByteBuffer.wrap(message);
        long job = in.getLong();
        boolean last = in.get() == 1;
        byte[] out = next(in, in.getInt());
        byte[] err = next(in, in.getInt());
        return new Report(job, out, err, last, Raw.text(Raw.of(next(in, in.remaining()))));
    }

    private static byte[] next(ByteBuffer in, int length) {
        var bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
