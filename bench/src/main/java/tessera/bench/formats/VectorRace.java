package tessera.bench.formats;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import tessera.bench.harness.Benchmark;
import tessera.bench.harness.Program;
import tessera.bench.harness.Race;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.io.arrow.ArrowTables;
import tessera.table.Table;

/** Deals an Arrow vector of 10,000,000 doubles out to two ranks, and collects it, beside copies of it. All are warm. */
public final class VectorRace implements Benchmark {
    private static final int ROWS = 10_000_000;
    private static final int WARM_UPS = 10;

    /** Runs in a JVM of its own, which has the option that Arrow's allocator needs. */
    @Override
    public void run(Path data) {
        Program plain = Program.java(VectorRace.class);
        var command = new ArrayList<>(plain.command());
        command.add(1, "--add-opens=java.base/java.nio=ALL-UNNAMED");
        System.out.print(new Program(command, plain.environment()).output());
    }

    public static void main(String[] args) {
        double[] values = new SplittableRandom(1).doubles(ROWS).toArray();
        try (var allocator = new RootAllocator();
                VectorSchemaRoot batch = Spmd.local(1, world -> ArrowTables.toLocal(table(world, values), allocator))
                        .getFirst()) {
            for (int round = 0; round < WARM_UPS; round++) {
                distribute(batch, values);
                collect(values, allocator);
            }
            new Race("An Arrow vector of 10,000,000 doubles")
                    .add("copy into new Arrow memory", () -> copy(batch, allocator))
                    .add("copy into a new array", () -> Race.time(() -> check(values.clone()[1] == values[1])))
                    .add("distribute to two ranks", () -> distribute(batch, values))
                    .add("collect from two ranks", () -> collect(values, allocator))
                    .run();
        }
    }

    private static double copy(VectorSchemaRoot batch, BufferAllocator allocator) {
        long start = System.nanoTime();
        try (var copy = allocator.buffer((long) ROWS * Double.BYTES)) {
            copy.setBytes(0, batch.getVector(0).getDataBuffer(), 0, (long) ROWS * Double.BYTES);
            return secondsSince(start);
        }
    }

    private static double distribute(VectorSchemaRoot batch, double[] values) {
        return onTwoRanks(world -> {
            long start = begin(world);
            Table table = ArrowTables.distribute(world, 0, List.of(batch));
            double seconds = secondsSince(start);
            int first = (int) table.firstRow();
            check(Arrays.equals(table.numbers("x"), 0, ROWS / 2, values, first, first + ROWS / 2));
            return seconds;
        });
    }

    private static double collect(double[] values, BufferAllocator allocator) {
        return onTwoRanks(world -> {
            Table table = table(world, values);
            long start = begin(world);
            try (VectorSchemaRoot all = ArrowTables.collect(table, 0, allocator)) {
                double seconds = secondsSince(start);
                for (int row = 0; world.rank() == 0 && row < ROWS; row += 997) {
                    check(((Float8Vector) all.getVector(0)).get(row) == values[row]);
                }
                return seconds;
            }
        });
    }

    private static Table table(Communicator world, double[] values) {
        int share = ROWS / world.size();
        return Table.builder(world)
                .numbers("x", Arrays.copyOfRange(values, world.rank() * share, (world.rank() + 1) * share))
                .build();
    }

    private static double onTwoRanks(ToDoubleFunction<Communicator> trial) {
        return Spmd.local(2, trial::applyAsDouble).stream().reduce(0.0, Math::max);
    }

    private static long begin(Communicator world) {
        world.barrier();
        return System.nanoTime();
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    private static void check(boolean right) {
        if (!right) {
            throw new IllegalStateException("The values changed on their way.");
        }
    }
}
