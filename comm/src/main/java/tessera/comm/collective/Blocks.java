package tessera.comm.collective;

import java.util.Arrays;
import tessera.comm.message.Window;

/** The division of a window into consecutive blocks, one for each rank. */
public final class Blocks {
    /** Block r is from {@code starts[r]} up to {@code starts[r + 1]}. */
    public final int[] starts;

    private Blocks(int[] starts) {
        this.starts = starts;
    }

    public static Blocks of(int[] counts) {
        int[] starts = new int[counts.length + 1];
        for (int r = 0; r < counts.length; r++) {
            starts[r + 1] = Math.addExact(starts[r], counts[r]);
        }
        return new Blocks(starts);
    }

    public int total() {
        return starts[starts.length - 1];
    }

    public int count(int rank) {
        return starts[rank + 1] - starts[rank];
    }

    public Window block(Window all, int rank) {
        return range(all, rank, rank + 1);
    }

    Window range(Window all, int from, int to) {
        return all.slice(starts[from], starts[to] - starts[from]);
    }

    public Window[] cut(Window all) {
        Window[] blocks = new Window[starts.length - 1];
        Arrays.setAll(blocks, r -> block(all, r));
        return blocks;
    }
}
