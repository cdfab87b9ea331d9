package tessera.jobs;

import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * A piece of a job's standard output and error, on its way to rank 0.
 *
 * @param exit in the job's last piece, how it ended
 */
@SuppressWarnings("ArrayRecordComponent") // a message, which is never compared
record OutputChunk(long job, byte[] out, byte[] err, Optional<JobExit> exit) {
    static OutputChunk empty(long job, Optional<JobExit> exit) {
        return new OutputChunk(job, new byte[0], new byte[0], exit);
    }

    byte[] encode() {
        byte[] end = exit.map(JobExit::encode).orElse(new byte[0]);
        return ByteBuffer.allocate(Long.BYTES + 2 * Integer.BYTES + out.length + err.length + end.length)
                .putLong(job)
                .putInt(out.length)
                .put(out)
                .putInt(err.length)
                .put(err)
                .put(end)
                .array();
    }

    static OutputChunk decode(byte[] message) {
        var in = ByteBuffer.wrap(message);
        long job = in.getLong();
        byte[] out = next(in, in.getInt());
        byte[] err = next(in, in.getInt());
        return new OutputChunk(job, out, err, in.hasRemaining() ? Optional.of(JobExit.decode(in)) : Optional.empty());
    }

    private static byte[] next(ByteBuffer in, int length) {
        var bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
