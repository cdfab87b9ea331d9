package tessera.bench.sweep;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import tessera.bench.harness.Benchmark;

/**
 * Times many operations beside their peers, and prints them with the worst ratio first. {@code BENCH_OPERATIONS} and {@code
 * BENCH_INPUTS} are patterns that pick some of them.
 */
public final class SweepRace implements Benchmark {
    /** Operations that are timed in one way. */
    interface Section {
        List<Comparison> compare(Path data) throws IOException;
    }

    private final List<Section> sections = List.of(
            GlmOptions.QUICK_IN_R,
            GlmOptions.SLOW_IN_R,
            GlmOptions.WIDE,
            TableOperations.SECTION,
            FileOperations.CSV,
            FileOperations.COLUMNAR,
            FileOperations.ARRAYS,
            TableCommands.ON_SALES,
            TableCommands.ON_NUMBERS,
            TableCommands.SOLVE,
            TableCommands.FORECAST,
            TableCommands.EACH,
            MatrixOperations.SECTION);

    static Pattern pattern(String variable) {
        return Pattern.compile(System.getenv().getOrDefault(variable, "."));
    }

    @Override
    public void run(Path data) throws IOException {
        var rows = new ArrayList<Comparison>();
        for (Section section : sections) {
            rows.addAll(section.compare(data));
        }
        rows.sort(Comparator.comparingDouble(Comparison::ratio));
        System.out.printf(
                "%n| Operation | Input | Size | Peer | Peer, ms | Tessera, ms | Ratio |%n|%s%n", " --- |".repeat(7));
        for (Comparison row : rows) {
            System.out.printf(
                    Locale.ROOT,
                    "| `%s` | %s | %s | %s | %.4g | %.4g | %.2f |%n",
                    row.operation().replace("|", "\\|"),
                    row.input().name(),
                    row.input().large() ? "large" : "small",
                    row.peer(),
                    1000 * row.peerSeconds(),
                    1000 * row.seconds(),
                    row.ratio());
        }
    }
}
