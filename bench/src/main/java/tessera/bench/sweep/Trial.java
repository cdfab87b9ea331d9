package tessera.bench.sweep;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Spmd;

/**
 * Tessera's turn in a {@link LibrarySection}: a program for {@code tessera run}, whose arguments are the inputs' folders. For each
 * folder and call it prints, with tabs between, the folder, name, peer's expression, tolerance, seconds and checksum.
 */
final class Trial {
    /** The peers' scripts repeat a call in the same way. */
    private static final double BATCH_SECONDS = 0.01;

    private static final int BATCHES = 3;

    /** A call of the library, and the peer's expression that does the same. The tolerance is that of their checksums. */
    record Call(String name, String expression, double tolerance, Supplier<Object> work) {
        Call(String name, String expression, Supplier<Object> work) {
            this(name, expression, 1e-9, work);
        }
    }

    private Trial() {}

    static void run(
            String[] args, BiFunction<Communicator, Path, List<Call>> callsOn, ToDoubleFunction<Object> checksum) {
        Pattern chosen = SweepRace.pattern("BENCH_OPERATIONS");
        Spmd.run(args, (world, folders) -> {
            for (String folder : folders) {
                List<Call> calls = callsOn.apply(world, Path.of(folder)).stream()
                        .filter(call -> chosen.matcher(call.name()).find())
                        .toList();
                // Every call is made before any is timed, since the compiler takes part in the first ones.
                double[] checksums = calls.stream()
                        .mapToDouble(call -> checksum.applyAsDouble(call.work().get()))
                        .toArray();
                int[] repeats =
                        calls.stream().mapToInt(call -> repeats(world, call)).toArray();
                // The calls take turns, so that one disturbance cannot spoil all the batches of a call.
                double[][] seconds = new double[calls.size()][BATCHES];
                for (int batch = 0; batch < BATCHES; batch++) {
                    for (int k = 0; k < calls.size(); k++) {
                        seconds[k][batch] = batch(world, calls.get(k), repeats[k]) / repeats[k];
                    }
                }
                for (int k = 0; k < calls.size(); k++) {
                    Call call = calls.get(k);
                    Arrays.sort(seconds[k]);
                    world.println("%s\t%s\t%s\t%s\t%s\t%s"
                            .formatted(
                                    folder,
                                    call.name(),
                                    call.expression(),
                                    call.tolerance(),
                                    seconds[k][BATCHES / 2],
                                    checksums[k]));
                }
            }
        });
    }

    /** The number of calls that fill a batch. */
    private static int repeats(Communicator world, Call call) {
        int repeats = 1;
        while (batch(world, call, repeats) < BATCH_SECONDS) {
            repeats *= 2;
        }
        return repeats;
    }

    /** The slowest rank's seconds for so many calls. */
    private static double batch(Communicator world, Call call, int repeats) {
        world.barrier();
        long start = System.nanoTime();
        for (int k = 0; k < repeats; k++) {
            var _ = call.work().get();
        }
        return world.allreduce((System.nanoTime() - start) / 1e9, Op.MAX);
    }
}
