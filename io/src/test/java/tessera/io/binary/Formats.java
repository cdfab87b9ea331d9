package tessera.io.binary;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.grid.Grid;
import tessera.io.Matrices;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.table.Column;
import tessera.table.Table;

/** What the tests of the file formats share. */
public final class Formats {
    public static final List<Integer> RANKS = List.of(1, 2, 3, 7);

    private Formats() {}

    /** A file that another program wrote; see the scripts beside it. */
    public static Path fixture(String name) {
        return Path.of(System.getProperty("tessera.root"), "io/src/test/fixtures", name);
    }

    /** Each column's type, or a factor's levels, and then its values as text, for all rows. Collective. */
    public static Map<String, List<String>> content(Table table) {
        var content = new LinkedHashMap<String, List<String>>();
        for (String name : table.names()) {
            Column column = table.column(name);
            var values = new ArrayList<>(List.of(column.categories()
                    .map(levels -> levels.valueType() + " levels " + levels)
                    .orElse(column.type().toString())));
            table.communicator()
                    .allgatherStrings(IntStream.range(0, column.size())
                            .mapToObj(row -> column.isMissing(row) ? "<NA>" : column.text(row))
                            .toList())
                    .forEach(values::addAll);
            content.put(name, values);
        }
        return content;
    }

    /** What a reader gives, after checking that it is the same on any number of ranks, in equal shares. */
    public static Map<String, List<String>> content(Function<Communicator, Table> read) {
        var seen = new ArrayList<Map<String, List<String>>>();
        for (int ranks : RANKS) {
            seen.addAll(Spmd.local(ranks, world -> {
                Table table = read.apply(world);
                assertTrue(table.localRowCount() <= Math.ceilDiv(table.rowCount(), ranks));
                return content(table);
            }));
        }
        seen.forEach(other -> assertEquals(List.copyOf(seen.getFirst().entrySet()), List.copyOf(other.entrySet())));
        return seen.getFirst();
    }

    public static Map<String, List<String>> content(Path file) {
        return content(world -> Tables.read(world, file));
    }

    /** A matrix's rows, after checking that they have the same bits on several grids. */
    public static double[][] matrix(Path file) {
        var seen = new ArrayList<double[][]>();
        for (int[] shape : new int[][] {{1, 1, 64}, {1, 2, 1}, {3, 1, 2}, {2, 3, 3}, {1, 7, 2}}) {
            seen.addAll(Spmd.local(
                    shape[0] * shape[1],
                    world -> Matrices.read(Grid.of(world, shape[0], shape[1], shape[2]), file)
                            .toEjml()
                            .toArray2()));
        }
        seen.forEach(other -> assertTrue(Arrays.deepEquals(seen.getFirst(), other)));
        return seen.getFirst();
    }

    /** Checks that all of three ranks get one message with these phrases, and can go on. */
    public static void assertRefused(Consumer<Communicator> step, String... phrases) {
        Set<String> messages = Set.copyOf(Spmd.local(3, world -> {
            String message = assertThrows(TesseraException.class, () -> step.accept(world))
                    .getMessage();
            assertEquals(3, world.allreduce(1, Op.SUM));
            return message;
        }));
        assertEquals(1, messages.size(), messages::toString);
        for (String phrase : phrases) {
            assertTrue(messages.iterator().next().contains(phrase), () -> messages + " lacks: " + phrase);
        }
    }

    /**
     * Reads seeded mutations of a file on two ranks: cuts, changed bytes, and extreme 32-bit numbers. Each must be read, or
     * be refused with the same message on both.
     *
     * @return how many were refused
     */
    public static int fuzz(Path original, Path scratch, int cases, Consumer<Communicator> read) throws IOException {
        byte[] bytes = Files.readAllBytes(original);
        var random = new Random(original.getFileName().toString().hashCode());
        var mutants =
                IntStream.range(0, cases).mapToObj(_ -> mutate(bytes, random)).toList();
        List<List<String>> outcomes = Spmd.local(2, world -> {
            var messages = new ArrayList<String>();
            for (byte[] mutant : mutants) {
                world.onRoot(() -> write(scratch, mutant));
                try {
                    read.accept(world);
                } catch (TesseraException e) {
                    messages.add(e.getMessage());
                }
                world.barrier();
            }
            return messages;
        });
        assertEquals(outcomes.get(0), outcomes.get(1));
        return outcomes.getFirst().size();
    }

    public static void write(int ranks, Function<Communicator, Table> table, Path file) {
        write(ranks, table, file, WriteOptions.DEFAULTS);
    }

    public static void write(int ranks, Function<Communicator, Table> table, Path file, WriteOptions options) {
        Spmd.local(ranks, world -> {
            Tables.write(table.apply(world), file, options);
            return true;
        });
    }

    public static Path write(Path file, byte[] bytes) {
        try {
            return Files.write(file, bytes);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static byte[] mutate(byte[] bytes, Random random) {
        byte[] mutant = bytes.clone();
        int at = random.nextInt(bytes.length - 4);
        switch (random.nextInt(5)) {
            case 0 -> mutant = Arrays.copyOf(bytes, at);
            case 1 -> mutant[at] ^= (byte) (1 << random.nextInt(8));
            case 2 -> mutant[at] = bytes[random.nextInt(bytes.length)];
            case 3 ->
                System.arraycopy(new byte[] {-1, -1, -1, random.nextBoolean() ? (byte) 127 : -1}, 0, mutant, at, 4);
            default -> System.arraycopy(bytes, random.nextInt(bytes.length - 4), mutant, at, 4);
        }
        return mutant;
    }
}
