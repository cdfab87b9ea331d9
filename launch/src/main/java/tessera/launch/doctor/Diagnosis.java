package tessera.launch.doctor;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tessera.comm.Communicator;
import tessera.launch.start.Installation;
import tessera.launch.start.Mpirun;
import tessera.launch.start.MpjHome;

/** The findings of {@code tessera doctor}. */
public final class Diagnosis {
    private static final int HOSTS_SHOWN = 8;

    final List<RankFacts> rankFacts;
    final String transport;
    /** In seconds; NaN with one rank. */
    final double latency;
    /** In bytes per second; NaN with one rank. */
    final double bandwidth;

    final Optional<Path> mpirun;
    final Optional<Path> mpjHome;

    Diagnosis(
            List<RankFacts> rankFacts,
            String transport,
            double latency,
            double bandwidth,
            Optional<Path> mpirun,
            Optional<Path> mpjHome) {
        this.rankFacts = rankFacts;
        this.transport = transport;
        this.latency = latency;
        this.bandwidth = bandwidth;
        this.mpirun = mpirun;
        this.mpjHome = mpjHome;
    }

    /** Looks around and measures, for a second or two. Rank 0's result is the one to show. Collective. */
    public static Diagnosis of(Communicator world) {
        boolean alone = world.size() == 1;
        return new Diagnosis(
                RankFacts.ofAll(world, Speeds.gflops(world)),
                world.transport(),
                alone ? Double.NaN : Speeds.latency(world),
                alone ? Double.NaN : Speeds.bandwidth(world),
                Mpirun.find(),
                MpjHome.find().map(MpjHome::folder));
    }

    /** A table of the findings, then the advice. */
    public String report() {
        var text = new StringBuilder();
        row(text, "Tessera", List.of(Installation.jar().toString()));
        row(text, "Java", distinct(facts -> facts.java() + ", " + facts.collector() + " collector"));
        row(text, "BLAS", distinct(RankFacts::blas));
        row(text, "Kernel", distinct(facts -> facts.kernel().isEmpty() ? "not known" : facts.kernel()));
        row(text, "mpirun", List.of(mpirun.map(Path::toString).orElse("not found")));
        row(text, "MPJ home", List.of(mpjHome.map(Path::toString).orElse("not found")));
        row(text, "Transport", List.of(transport));
        if (transport.equals("embedded") && System.getenv("SLURM_PTY_PORT") != null) {
            row(
                    text,
                    "Slurm",
                    List.of("in the shell of srun --pty: Tessera runs alone, on this host, not as the step's tasks"));
        }
        row(text, "Ranks", List.of(rankFacts.size() + " on " + count(hosts().size(), "host")));
        row(text, "Hosts", hostLines());
        var rates = rankFacts.stream().mapToDouble(RankFacts::gflops).summaryStatistics();
        row(
                text,
                "Multiply",
                List.of(format(
                        "%.1f GFLOP/s in all, %.1f to %.1f on a rank",
                        rates.getSum(), rates.getMin(), rates.getMax())));
        if (rankFacts.size() > 1) {
            String ends = " between ranks 0 and " + (rankFacts.size() - 1);
            row(text, "Latency", List.of(format("%.2f us", latency * 1e6) + ends));
            row(text, "Bandwidth", List.of(format("%.2f GB/s", bandwidth / 1e9) + ends));
        }
        List<String> advice = Advice.on(this);
        text.append(advice.isEmpty() ? "\nNothing to fix.\n" : "\nTo fix:\n");
        advice.forEach(line -> text.append("- ").append(line).append('\n'));
        return text.toString();
    }

    Map<String, List<RankFacts>> hosts() {
        return rankFacts.stream().collect(groupingBy(RankFacts::host, LinkedHashMap::new, toList()));
    }

    private List<String> distinct(Function<RankFacts, String> fact) {
        return rankFacts.stream().map(fact).distinct().toList();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    private List<String> hostLines() {
        List<String> lines = new ArrayList<>();
        for (List<RankFacts> here : hosts().values()) {
            if (lines.size() == HOSTS_SHOWN) {
                lines.add("and " + (hosts().size() - HOSTS_SHOWN) + " more");
                break;
            }
            RankFacts facts = here.getFirst();
            lines.add(format(
                    "%s: %s of memory; %s, each with %s of heap and %s",
                    facts.host(),
                    size(facts.memory()),
                    count(here.size(), "rank"),
                    size(facts.heap()),
                    count(facts.threads(), "BLAS thread")));
        }
        return lines;
    }

    /** In the units of --memory. */
    private static String size(long bytes) {
        return bytes < 1 << 30 ? (bytes >> 20) + " MiB" : format("%.1f GiB", (double) bytes / (1 << 30));
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private static void row(StringBuilder text, String label, List<String> lines) {
        for (int i = 0; i < lines.size(); i++) {
            text.append(format("%-11s%s\n", i == 0 ? label : "", lines.get(i)));
        }
    }
}
