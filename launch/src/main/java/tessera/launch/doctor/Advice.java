package tessera.launch.doctor;

import static java.util.Comparator.comparingDouble;
import static tessera.launch.doctor.Diagnosis.format;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** What is missing or slow in a diagnosis, and the way to fix each. */
final class Advice {
    /** OpenBLAS falls back on these when it does not know the processor. */
    private static final Set<String> OLDEST_KERNELS = Set.of("prescott", "katmai", "generic");

    /** Any core of the last ten years does more with a tuned BLAS; the reference BLAS does less. */
    private static final double SLOW_GFLOPS = 4;
    /** Shared memory and cluster fabrics take a few microseconds and move gigabytes a second; Ethernet does not. */
    private static final double SLOW_LATENCY = 50e-6;

    private static final double SLOW_BANDWIDTH = 0.5e9;

    private final Diagnosis diagnosis;
    private final List<RankFacts> rankFacts;
    private final List<String> lines = new ArrayList<>();

    private Advice(Diagnosis diagnosis) {
        this.diagnosis = diagnosis;
        this.rankFacts = diagnosis.rankFacts;
    }

    static List<String> on(Diagnosis diagnosis) {
        var advice = new Advice(diagnosis);
        boolean crowded = advice.onCores();
        advice.onMemory();
        advice.onArithmetic(crowded);
        if (!crowded) {
            advice.onMessages();
        }
        advice.onLaunchers();
        return advice.lines;
    }

    /** Returns whether ranks compete for cores, which would explain any slow measurement. */
    private boolean onCores() {
        for (List<RankFacts> host : diagnosis.hosts().values()) {
            int threads = host.stream().mapToInt(RankFacts::threads).sum();
            RankFacts facts = host.getFirst();
            // Ranks that are bound to cores of their own each see only those.
            int cores = facts.cores()
                    * (int) host.stream().map(RankFacts::cpus).distinct().count();
            if (threads > cores) {
                return lines.add(format(
                        "On %s, %d threads compete for %d cores. Lower -n or --threads.",
                        facts.host(), threads, cores));
            }
        }
        return false;
    }

    private void onMemory() {
        if (rankFacts.stream().anyMatch(facts -> !facts.collector().equals("G1"))) {
            lines.add("Collectors other than G1 wait for every BLAS call. Start through the tessera script, or give"
                    + " java -XX:+UseG1GC.");
        }
        diagnosis.hosts().values().stream()
                .filter(host -> host.stream().mapToLong(RankFacts::heap).sum()
                        > host.getFirst().memory())
                .findFirst()
                .ifPresent(host -> lines.add("On " + host.getFirst().host() + ", the heaps add up to more than the"
                        + " memory, so the system may kill a rank. Lower --memory."));
    }

    private void onArithmetic(boolean crowded) {
        RankFacts slowest = Collections.min(rankFacts, comparingDouble(RankFacts::gflops));
        RankFacts fastest = Collections.max(rankFacts, comparingDouble(RankFacts::gflops));
        RankFacts first = rankFacts.getFirst();
        Optional<RankFacts> onJava =
                rankFacts.stream().filter(facts -> !facts.nativeBlas()).findFirst();
        if (onJava.isPresent()) {
            lines.add("No native BLAS is in use on " + onJava.get().host() + ", which runs "
                    + onJava.get().blas()
                    + ". Fix that cause, or give --blas the path of a library that is built for this system.");
        } else if (first.threads() > first.mostThreads()) {
            lines.add(format(
                    "Each rank is to use %d BLAS threads, but this library can be set to only %d. Start more ranks, or give"
                            + " --blas a threaded libopenblas, libblis or libmkl_rt itself, not a libblas that stands for it.",
                    first.threads(), first.mostThreads()));
        } else if (diagnosis.transport.equals("embedded") && rankFacts.size() > first.mostCallers()) {
            lines.add(format(
                    "This BLAS has buffers for %d callers in a process, so the %d ranks take turns. Use --via mpi, or give"
                            + " --blas a library that is built for more threads.",
                    first.mostCallers(), rankFacts.size()));
        } else if (rankFacts.stream()
                .anyMatch(facts -> OLDEST_KERNELS.contains(facts.kernel().toLowerCase(Locale.ROOT)))) {
            lines.add("OpenBLAS did not recognise the processor. Set OPENBLAS_CORETYPE, such as to Haswell or SkylakeX,"
                    + " or give a newer library to --blas.");
        } else if (!crowded && fastest.gflops() < SLOW_GFLOPS * fastest.threads()) {
            lines.add("Multiplication is slow for a tuned BLAS. Look for other work on the cores, and leave out --blas"
                    + " if it names the reference BLAS.");
        } else if (!crowded && slowest.gflops() < fastest.gflops() / 2) {
            lines.add(format(
                    "Rank %d on %s multiplies at under half the rate of the fastest, and all will wait for it. Look for"
                            + " other work on that host, or leave it out.",
                    rankFacts.indexOf(slowest), slowest.host()));
        }
    }

    private void onMessages() {
        if (!(diagnosis.latency > SLOW_LATENCY || diagnosis.bandwidth < SLOW_BANDWIDTH)) {
            return;
        }
        if (diagnosis.transport.startsWith("MPJ")) {
            lines.add("Messages are slow. Embedded ranks on one host, or native MPI on several, are faster than MPJ"
                    + " Express.");
        } else if (diagnosis.hosts().size() > 1) {
            lines.add("Messages between hosts are as slow as Ethernet. If the cluster has a faster fabric, load the"
                    + " site's MPI module so that its launcher and library are used.");
        } else {
            lines.add("Messages are slow for one host. Look for other work on the cores.");
        }
    }

    private void onLaunchers() {
        if (diagnosis.transport.equals("embedded") && diagnosis.mpirun.isEmpty()) {
            lines.add("To use more than one host, install Open MPI or MPICH (Debian: openmpi-bin) or load your site's"
                    + " MPI module"
                    + (diagnosis.mpjHome.isEmpty() ? "; or install MPJ Express and set MPJ_HOME." : "."));
        }
    }
}
