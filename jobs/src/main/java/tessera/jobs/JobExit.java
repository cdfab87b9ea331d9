package tessera.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * How an attempt at a job ended.
 *
 * @param status the exit status as a shell gives it, which is 128 plus the number of a signal that killed the job
 * @param start milliseconds since 1970
 * @param problem why it failed, or empty if it succeeded
 */
@SuppressWarnings("EnumOrdinal") // a message between ranks of one build
record JobExit(Kind kind, int status, String host, long start, long millis, String problem) {
    /** The status of a job that has none of its own. */
    static final int NO_STATUS = 255;

    enum Kind {
        EXITED,
        /** By a signal that was not ours. */
        SIGNALLED,
        /** By us, at the time limit. */
        TIMED_OUT,
        /** Its item could not be put into the command, or its output could not be stored. */
        REFUSED,
        /** Its shell could not start or has died, as it does at Ctrl-C, so the job's fate is unknown. */
        LOST,
        /** The scratch folder filled up, so its output may have gaps. */
        NO_ROOM
    }

    /** The end of a job that has not run. */
    static JobExit of(Kind kind, String problem) {
        return new JobExit(kind, NO_STATUS, "", System.currentTimeMillis(), 0, problem);
    }

    /** The same attempt, failed for a reason other than its own status. */
    JobExit failed(Kind other, String reason) {
        return new JobExit(other, NO_STATUS, host, start, millis, reason);
    }

    boolean succeeded() {
        return status == 0;
    }

    byte[] encode() {
        byte[] text = (host + " " + problem).getBytes(UTF_8);
        return ByteBuffer.allocate(2 * Integer.BYTES + 2 * Long.BYTES + text.length)
                .putInt(kind.ordinal())
                .putInt(status)
                .putLong(start)
                .putLong(millis)
                .put(text)
                .array();
    }

    static JobExit decode(ByteBuffer in) {
        Kind kind = Kind.values()[in.getInt()];
        int status = in.getInt();
        long start = in.getLong();
        long millis = in.getLong();
        String text = UTF_8.decode(in).toString();
        int space = text.indexOf(' ');
        return new JobExit(kind, status, text.substring(0, space), start, millis, text.substring(space + 1));
    }
}
