package tessera.bench.messages;

import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import tessera.comm.Communicator;
import tessera.comm.Spmd;

/**
 * A program for any transport. JMH cannot fork a job, so it runs inside rank 0, and the other ranks follow it batch by
 * batch. Prints the median microseconds of each collective at each of the sizes in its arguments, after the word "times".
 */
public class Collectives {
    /** JMH makes this class's instances on a thread of its own, which inherits the work from rank 0's. */
    private static final InheritableThreadLocal<Runnable> LEAD_BATCH = new InheritableThreadLocal<>();

    @Benchmark
    public void batch() {
        Objects.requireNonNull(LEAD_BATCH.get()).run();
    }

    public static void main(String[] args) {
        Spmd.run(args, (world, sizes) -> {
            var times = new StringJoiner(" ", "times ", "");
            for (var collective : Batch.Collective.values()) {
                for (String bytes : sizes) {
                    var batch = new Batch(world, collective, Integer.parseInt(bytes));
                    if (world.rank() == 0) {
                        times.add(Double.toString(lead(world, batch)));
                    }
                    while (world.broadcast(false, 0)) {
                        batch.run();
                    }
                }
            }
            world.println(times);
        });
    }

    private static double lead(Communicator world, Batch batch) throws RunnerException {
        LEAD_BATCH.set(() -> {
            world.broadcast(true, 0);
            batch.run();
        });
        var options = new OptionsBuilder()
                .include(Collectives.class.getName())
                .forks(0)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.MICROSECONDS)
                .operationsPerInvocation(batch.repeats)
                .warmupIterations(4)
                .warmupTime(TimeValue.milliseconds(batch.repeats == 1000 ? 400 : 50))
                .measurementIterations(5)
                .measurementTime(TimeValue.milliseconds(40))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        return new Runner(options)
                .runSingle()
                .getPrimaryResult()
                .getStatistics()
                .getPercentile(50);
    }
}
