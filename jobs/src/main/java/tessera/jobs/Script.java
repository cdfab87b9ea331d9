package tessera.jobs;

import java.util.List;

/**
 * What bash runs for one job of {@code each}, as {@link Raw} strings.
 *
 * @param assignments put the item's values into the variables that the body uses
 * @param program the command's name if the body is only that and its arguments, and otherwise empty
 */
record Script(long job, String assignments, String body, String program) {
    /** No part can hold a NUL byte, which therefore parts them. */
    byte[] encode() {
        return Raw.bytes(String.join("\0", Long.toString(job), assignments, body, program));
    }

    static Script decode(byte[] message) {
        List<String> parts = List.of(Raw.of(message).split("\0", -1));
        return new Script(Long.parseLong(parts.get(0)), parts.get(1), parts.get(2), parts.get(3));
    }
}
