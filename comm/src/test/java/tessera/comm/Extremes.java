package tessera.comm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;

/** On two ranks: more bytes than an int can count, and more splits than an MPI library has communicators. */
public final class Extremes {
    private Extremes() {}

    public static void main(String[] args) {
        Spmd.run(args, (world, _) -> {
            long[] data = new long[(1 << 28) + 1001];
            if (world.rank() == 0) {
                Arrays.setAll(data, i -> i);
                world.send(Slice.of(data), 1, 0);
            } else {
                world.receive(Slice.of(data), 0, 0);
            }
            world.allreduce(Slice.of(data), Op.SUM);
            for (int i = 0; i < data.length; i++) {
                if (data[i] != 2L * i) {
                    assertEquals(2L * i, data[i]);
                }
            }
            for (int k = 0; k < 2100; k++) {
                assertEquals(2, world.split(0, k % 2 * -world.rank()).allreduce(1, Op.SUM));
            }
            world.println("passed on " + world.size() + " ranks over " + world.transport());
        });
    }
}
