package tessera.bench.messages;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tessera.bench.harness.Benchmark;
import tessera.bench.harness.Program;

/**
 * Allreduce and broadcast on two ranks, from 8 B to 64 MB.
 *
 * @param mpi "openmpi" or "mpich": the library that C uses
 * @param transports Tessera's, as the launch script of comm's tests names them
 */
public record MessageRace(String mpi, List<String> transports) implements Benchmark {
    private static final List<Integer> SIZES = List.of(8, 1 << 10, 64 << 10, 1 << 20, 8 << 20, 64 << 20);

    @Override
    public void run(Path data) throws IOException {
        if (!Program.of("mpicc." + mpi, "--version").finds(mpi + " with its compiler wrapper")) {
            return;
        }
        Path scratch = Files.createDirectories(data.resolve("messages")).toAbsolutePath();
        Path peer = scratch.resolve("collectives-" + mpi);
        Program.of("mpicc." + mpi, "-O2", "-o", peer, Program.peer("collectives.c"))
                .output();
        Map<String, double[]> times = new LinkedHashMap<>();
        times.put("C on " + mpi, times(launch(scratch, mpi).with(peer)));
        for (String transport : transports) {
            boolean mpj = transport.equals("multicore") || transport.equals("niodev");
            if (!mpj || Program.of("test", "-d", "/usr/share/mpj").finds("MPJ Express")) {
                times.put(
                        transport,
                        times(launch(scratch, transport)
                                .with("-XX:TieredStopAtLevel=4", "-XX:+UseTransparentHugePages", "-Xmx1g")
                                .with("--sun-misc-unsafe-memory-access=allow", "-Djmh.ignoreLock=true")
                                .with(Collectives.class.getName())));
            }
        }
        print(times);
    }

    private static Program launch(Path scratch, String transport) {
        return Program.of(Program.ROOT.resolve("comm/src/test/sh/launch"), scratch, transport, 2)
                .with(System.getProperty("java.class.path"))
                .withEnvironment("JAVA_HOME", System.getProperty("java.home"));
    }

    private static double[] times(Program program) {
        String output = program.with(SIZES.toArray()).output();
        String line = output.lines()
                .filter(text -> text.startsWith("times "))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(output));
        return Arrays.stream(line.split(" "))
                .skip(1)
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    private static void print(Map<String, double[]> times) {
        System.out.printf("%n| Two ranks: median µs (÷ C) | Bytes | %s |%n", String.join(" | ", times.keySet()));
        System.out.println("| --- ".repeat(times.size() + 2) + "|");
        double[] c = times.values().iterator().next();
        int row = 0;
        for (var collective : Batch.Collective.values()) {
            for (int bytes : SIZES) {
                System.out.printf(Locale.ROOT, "| %s | %,d |", collective.name().toLowerCase(Locale.ROOT), bytes);
                for (double[] column : times.values()) {
                    System.out.printf(Locale.ROOT, " %.2f (%.2f) |", column[row], column[row] / c[row]);
                }
                System.out.println();
                row++;
            }
        }
    }
}
