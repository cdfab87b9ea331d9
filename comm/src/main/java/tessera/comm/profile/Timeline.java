package tessera.comm.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A timeline in the Chrome trace format. Each rank makes its own events, and one joins them. */
public final class Timeline {
    private Timeline() {}

    /** A complete event for each operation, on the track of this rank. */
    public static List<String> events(Profiler profiler, int rank) {
        List<String> events = new ArrayList<>();
        events.add("{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":0,\"tid\":" + rank + ",\"args\":{\"name\":\"rank "
                + rank + "\"}}");
        for (Profiler.Event event : profiler.events()) {
            events.add("{\"ph\":\"X\",\"name\":\"" + escaped(event.operation()) + "\",\"pid\":0,\"tid\":" + rank
                    + ",\"ts\":" + event.startMicros() + ",\"dur\":" + event.nanos() / 1000
                    + ",\"args\":{\"waiting_us\":" + event.waitNanos() / 1000
                    + ",\"bytes_received\":" + event.bytes()
                    + ",\"messages_received\":" + event.messages() + "}}");
        }
        return events;
    }

    public static String join(List<String> events) {
        return "{\"traceEvents\":[\n" + String.join(",\n", events) + "\n]}\n";
    }

    private static String escaped(String text) {
        return text.chars()
                .mapToObj(c ->
                        c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(Collectors.joining());
    }
}
