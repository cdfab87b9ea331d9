package tessera.bench.harness;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/** Contenders that take turns at one task, so that a change in the machine's speed touches them all alike. */
public final class Race {
    private record Contender(String name, int rounds, DoubleSupplier trial, List<Double> seconds) {
        double median() {
            double[] sorted = seconds.stream().mapToDouble(s -> s).sorted().toArray();
            return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
        }
    }

    /** The number of turns, which the environment variable {@code BENCH_ROUNDS} sets. */
    public static final int ROUNDS = Integer.parseInt(System.getenv().getOrDefault("BENCH_ROUNDS", "5"));

    private final String title;
    private final List<Contender> contenders = new ArrayList<>();

    public Race(String title) {
        this.title = title;
    }

    /** The seconds that an action takes. */
    public static double time(Runnable action) {
        long start = System.nanoTime();
        action.run();
        return (System.nanoTime() - start) / 1e9;
    }

    /** Adds a contender, whose trial does the task once, checks it, and returns its seconds. The first is the yardstick. */
    public Race add(String name, DoubleSupplier trial) {
        return add(name, ROUNDS, trial);
    }

    /** The same for a contender that is too slow to take every turn. */
    public Race add(String name, int rounds, DoubleSupplier trial) {
        contenders.add(new Contender(name, rounds, trial, new ArrayList<>()));
        return this;
    }

    /** Runs the race, prints it as a Markdown table, and returns each contender's median. */
    public double[] run() {
        for (int round = 0; round < ROUNDS; round++) {
            for (Contender contender : contenders) {
                if (round < contender.rounds()) {
                    contender.seconds().add(contender.trial().getAsDouble());
                }
            }
        }
        double[] medians = contenders.stream().mapToDouble(Contender::median).toArray();
        System.out.printf("%n| %s | Median, s | Least to most | Runs | Time ÷ first |%n", title);
        System.out.println("| --- | --- | --- | --- | --- |");
        for (int k = 0; k < medians.length; k++) {
            double[] seconds =
                    contenders.get(k).seconds().stream().mapToDouble(s -> s).toArray();
            var range = Arrays.stream(seconds).summaryStatistics();
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.4g | %.4g to %.4g | %d | %.2f |%n",
                    contenders.get(k).name(),
                    medians[k],
                    range.getMin(),
                    range.getMax(),
                    seconds.length,
                    medians[k] / medians[0]);
        }
        return medians;
    }
}
