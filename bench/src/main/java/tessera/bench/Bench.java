package tessera.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tessera.bench.algebra.AlgebraRace;
import tessera.bench.algebra.KernelRates;
import tessera.bench.algebra.Operation;
import tessera.bench.algebra.Scaling;
import tessera.bench.csv.CsvRace;
import tessera.bench.forecast.ForecastRace;
import tessera.bench.forecast.M3Accuracy;
import tessera.bench.formats.BinaryRace;
import tessera.bench.formats.VectorRace;
import tessera.bench.groups.ShopFits;
import tessera.bench.groups.TrivialCommands;
import tessera.bench.groups.UnevenGroups;
import tessera.bench.harness.Benchmark;
import tessera.bench.harness.Program;
import tessera.bench.messages.MessageRace;
import tessera.bench.regression.ClassesRace;
import tessera.bench.regression.FactorRace;
import tessera.bench.regression.Footprint;
import tessera.bench.regression.KMeansRace;
import tessera.bench.regression.LassoRace;
import tessera.bench.regression.LogisticRace;
import tessera.bench.regression.PanelRace;
import tessera.bench.regression.PoliciesRace;
import tessera.bench.regression.WideRace;
import tessera.bench.sweep.SweepRace;
import tessera.dmat.Blas;

/** Runs the benchmarks that its arguments name, or all of them. */
public final class Bench {
    private Bench() {}

    private static Map<String, Benchmark> benchmarks() {
        Map<String, Benchmark> all = new LinkedHashMap<>();
        for (Operation operation : Operation.values()) {
            all.put(operation.key(), new AlgebraRace(operation));
        }
        all.put("messages", new MessageRace("openmpi", List.of("openmpi", "embedded")));
        all.put("messages-mpich", new MessageRace("mpich", List.of("mpich")));
        all.put("messages-mpj", new MessageRace("openmpi", List.of("multicore", "niodev")));
        all.put("kernels", KernelRates::run);
        all.put("kmeans", new KMeansRace());
        all.put("scaling", new Scaling());
        all.put("logistic", new LogisticRace());
        all.put("footprint", new Footprint());
        all.put("factors", new FactorRace());
        all.put("classes", new ClassesRace());
        all.put("policies", new PoliciesRace());
        all.put("lasso-tall", LassoRace.TALL);
        all.put("lasso-wide", LassoRace.WIDE);
        all.put("lasso-policies", LassoRace.POLICIES);
        all.put("panel", new PanelRace());
        all.put("wide", new WideRace(40_000, 4000, true));
        all.put("widest", new WideRace(48_000, 12_000, false));
        all.put("csv", CsvRace.FOUR_DECIMALS);
        all.put("csv-all-digits", CsvRace.ALL_DIGITS);
        all.put("parquet", new BinaryRace("parquet", List.of("snappy")));
        all.put("arrow", new BinaryRace("arrow", List.of("none", "lz4")));
        all.put("arrow-vectors", new VectorRace());
        all.put("groups-uneven", new UnevenGroups());
        all.put("groups-glm", new ShopFits());
        all.put("forecast", new ForecastRace());
        all.put("forecast-m3", new M3Accuracy());
        all.put("each", new TrivialCommands());
        all.put("sweep", new SweepRace());
        return all;
    }

    public static void main(String[] args) throws IOException {
        Map<String, Benchmark> all = benchmarks();
        List<String> names = args.length == 0 ? List.copyOf(all.keySet()) : List.of(args);
        if (!all.keySet().containsAll(names)) {
            System.err.println("The benchmarks are: " + String.join(" ", all.keySet()));
            System.exit(2);
        }
        Path data = Files.createDirectories(Program.ROOT.resolve("bench/target/data"));
        System.out.printf(
                "%d cores, %s, JDK %s, %s%n",
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                Runtime.version(),
                Blas.description());
        for (String name : names) {
            Objects.requireNonNull(all.get(name)).run(data);
        }
    }
}
