package tessera.launch.command;

import java.util.List;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.comm.farm.Codec;
import tessera.comm.farm.TaskFarm;
import tessera.launch.Main;
import tessera.launch.frame.Frame;
import tessera.launch.frame.Runner;

/** A program that does every kind of grouped work on one set of ranks, since starting those is what takes the time. */
public final class AllGroupWork {
    private AllGroupWork() {}

    /** The argument is a table of sales. */
    public static void main(String[] args) {
        Spmd.run(args, (world, arguments) -> {
            String data = arguments[0];
            run(world, "glm", data, "--by", "shop", "--formula", "customers ~ date", "--family", "poisson");
            run(world, "apply", data, "--by", "shop", "--retry", "--", "awk", "/^5,/ {exit 1} {print}");
            run(world, "apply", data, "--by", "shop", "--format", "arrow", "--", "cat");
            run(world, "each", "-k", "--tag", "seq {}; exit $(({} % 2))", ":::", "1", "2", "3", "20000", "5", "7", "9");
            List<Integer> sizes = IntStream.rangeClosed(1, 40).boxed().toList();
            List<Double> sums = TaskFarm.of(world)
                    .withSeed(42)
                    .map(
                            sizes,
                            Codec.DOUBLE,
                            (size, random) -> random.doubles(size).sum())
                    .values();
            world.println("sums " + sums);
        });
    }

    private static void run(Communicator world, String... words) {
        Runner onTheseRanks = (_, body) -> {
            try {
                return body.run(world);
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        };
        int status = new Frame(Main.class, onTheseRanks).execute(words);
        world.println(words[0] + " ended with " + status);
    }
}
