package tessera.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Runs a program under a {@link Profiler}, and then shows the table or writes the timeline that the settings ask for. */
final class ProfiledRun {
    private static final String HEADING =
            " rank     calls  compute s  waiting s   GFLOP/s  MB received   messages   heap MB";

    private ProfiledRun() {}

    static void run(Communicator world, RankThread.Body body) throws Exception {
        Optional<Path> trace = Settings.trace();
        if (!Settings.profile() && trace.isEmpty()) {
            body.run(world);
            return;
        }
        trace.ifPresent(file -> world.onRoot(() -> requireWritable(file)));
        Profiler profiler = world.startProfiler();
        Runnable end = profiler.begin("whole run", 0);
        body.run(world);
        end.run();
        if (Settings.profile()) {
            gather(world, rows(profiler, world.rank())).ifPresent(rows -> System.err.print(table(rows)));
        }
        if (trace.isPresent()) {
            List<String> events = gather(world, events(profiler, world.rank())).orElse(List.of());
            world.onRoot(() -> write(trace.get(), events, world));
        }
    }

    /** All ranks' strings, on rank 0. */
    private static Optional<List<String>> gather(Communicator world, List<String> mine) {
        return world.combine(Strings.encode(mine), ProfiledRun::concatenate, 0).map(Strings::decode);
    }

    private static byte[] concatenate(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    /** For each operation, its path and then this rank's line. */
    private static List<String> rows(Profiler profiler, int rank) {
        List<String> rows = new ArrayList<>();
        profiler.totals().forEach((path, sums) -> {
            rows.add(String.join(" > ", path.subList(Math.min(1, path.size() - 1), path.size())));
            rows.add(String.format(
                    Locale.ROOT,
                    "%5d %9d %10.3f %10.3f %9s %12.3f %10d %9.0f",
                    rank,
                    sums.calls,
                    (sums.nanos - sums.waitNanos) / 1e9,
                    sums.waitNanos / 1e9,
                    sums.flops == 0 ? "" : String.format(Locale.ROOT, "%.1f", sums.flops / sums.nanos),
                    sums.bytes / 1e6,
                    sums.messages,
                    sums.heapBytes / 1e6));
        });
        return rows;
    }

    private static String table(List<String> rows) {
        Map<String, List<String>> byOperation = new LinkedHashMap<>();
        for (int k = 0; k < rows.size(); k += 2) {
            byOperation.computeIfAbsent(rows.get(k), _ -> new ArrayList<>()).add(rows.get(k + 1));
        }
        int width = byOperation.keySet().stream()
                .map(String::length)
                .max(Comparator.naturalOrder())
                .orElse(1);
        String line = "%-" + width + "s%s%n";
        var table = new StringBuilder(line.formatted("operation", HEADING));
        byOperation.forEach((operation, ranks) -> {
            for (int k = 0; k < ranks.size(); k++) {
                table.append(line.formatted(k == 0 ? operation : "", ranks.get(k)));
            }
        });
        return table.toString();
    }

    /** Complete events in the Chrome trace format, with a track for each rank. */
    private static List<String> events(Profiler profiler, int rank) {
        List<String> events = new ArrayList<>();
        events.add("{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":0,\"tid\":" + rank + ",\"args\":{\"name\":\"rank "
                + rank + "\"}}");
        for (Profiler.Event event : profiler.events()) {
            events.add("{\"ph\":\"X\",\"name\":\"" + escaped(event.operation()) + "\",\"pid\":0,\"tid\":" + rank
                    + ",\"ts\":" + event.startMicros() + ",\"dur\":" + event.nanos() / 1000
                    + ",\"args\":{\"waiting_us\":" + event.traffic().waitNanos() / 1000
                    + ",\"bytes_received\":" + event.traffic().bytesReceived()
                    + ",\"messages_received\":" + event.traffic().messagesReceived() + "}}");
        }
        return events;
    }

    private static String escaped(String text) {
        return text.chars()
                .mapToObj(c ->
                        c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(Collectors.joining());
    }

    private static void requireWritable(Path file) {
        if (Files.isDirectory(file) || !Files.isWritable(file.toAbsolutePath().resolveSibling("."))) {
            throw new TesseraException(
                    "Cannot write the trace " + file + ": it must be a file in a folder that you may write to.");
        }
    }

    private static void write(Path file, List<String> events, Communicator world) {
        Path partial = file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid());
        // Withdrawn only on success, since an error here ends the job.
        Cleanup cleanup = world.deleteOnFailure(partial);
        try {
            Files.writeString(partial, "{\"traceEvents\":[\n" + String.join(",\n", events) + "\n]}\n", UTF_8);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new TesseraException("Cannot write the trace " + file + ": " + e.getMessage(), e);
        }
        cleanup.close();
    }
}
