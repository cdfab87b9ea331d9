package tessera.jobs.shell;

import java.util.List;

/**
 * What bash runs for one job. All strings are {@link ByteStrings}.
 *
 * @param assignments put the item's values into the variables that the body uses
 * @param program the command's name if the body is only that and its arguments, and otherwise empty
 */
public record JobScript(long job, int slot, String assignments, String body, String program) {
    /** No part can hold a NUL byte, which therefore separates them. */
    public byte[] encode() {
        return ByteStrings.bytes(
                String.join("\0", Long.toString(job), Integer.toString(slot), assignments, body, program));
    }

    public static JobScript decode(byte[] message) {
        List<String> parts = List.of(ByteStrings.of(message).split("\0", -1));
        return new JobScript(
                Long.parseLong(parts.get(0)), Integer.parseInt(parts.get(1)), parts.get(2), parts.get(3), parts.get(4));
    }
}
