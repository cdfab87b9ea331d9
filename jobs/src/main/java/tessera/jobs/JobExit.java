package tessera.jobs;

import java.util.List;
import tessera.jobs.shell.ByteStrings;

/**
 * How an attempt at a job ended.
 *
 * @param status the exit status as a shell gives it, which is 128 plus the number of a signal that killed the job
 * @param start milliseconds since 1970
 * @param problem why it failed, or empty if it succeeded
 */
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
        return ByteStrings.bytes(
                ByteStrings.of(kind + "\t" + status + "\t" + host + "\t" + start + "\t" + millis + "\t" + problem));
    }

    static JobExit decode(byte[] bytes) {
        List<String> parts = List.of(ByteStrings.text(ByteStrings.of(bytes)).split("\t", 6));
        return new JobExit(
                Kind.valueOf(parts.get(0)),
                Integer.parseInt(parts.get(1)),
                parts.get(2),
                Long.parseLong(parts.get(3)),
                Long.parseLong(parts.get(4)),
                parts.get(5));
    }
}
