package tessera.bench.csv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import tessera.comm.Op;
import tessera.comm.Spmd;
import tessera.io.Tables;
import tessera.table.Table;

/** Reads a table on two ranks, and prints the sum of its last column and the peak memory in MB (on Linux). */
public final class ReadOnce {
    private ReadOnce() {}

    public static void main(String[] args) throws IOException {
        List<Double> sums = Spmd.local(2, world -> {
            Table table = Tables.read(world, Path.of(args[0]));
            return world.allreduce(
                    Arrays.stream(table.numbers(table.names().getLast())).sum(), Op.SUM);
        });
        System.out.println(sums.getFirst() + " " + peakMegabytes());
    }

    private static double peakMegabytes() throws IOException {
        Path status = Path.of("/proc/self/status");
        return Files.notExists(status)
                ? Double.NaN
                : Files.readAllLines(status).stream()
                        .filter(line -> line.startsWith("VmHWM"))
                        .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) * 1024 / 1e6)
                        .sum();
    }
}
