package tessera.io.file;

import java.util.Locale;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.comm.memory.Heap;
import tessera.table.store.PieceSize;
import tessera.table.store.ScratchFile;
import tessera.table.text.Utf8List;

/** Whether a rank's share of a table stays in memory, decided before the memory is taken. */
public final class RankCapacity {
    public static final int MAX_ROWS = Integer.MAX_VALUE - 64;

    /** Tells a reader to start again, in smaller pieces. It never leaves the reader. */
    public static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Exceeded() {
            super(null, null, false, false);
        }
    }

    private RankCapacity() {}

    /** This rank's number of rows, unless some rank has too many. Collective. */
    public static int rows(Communicator world, String file, long rows) {
        long most = world.allreduce(rows, Op.MAX);
        if (most > MAX_ROWS) {
            throw new TesseraException(String.format(
                    Locale.ROOT,
                    "%s is too large: a rank would get %,d rows, and can count %,d. Use more ranks.",
                    FileFailure.subject(file),
                    most,
                    MAX_ROWS));
        }
        return (int) rows;
    }

    /** What columns of doubles and of codes take in memory, without their text. */
    public static double bytes(int rows, long doubles, long codes) {
        return (double) doubles * Heap.ofArray((double) Double.BYTES * rows)
                + (double) codes * Heap.ofArray((double) Integer.BYTES * rows);
    }

    /** Refuses rows whose copy the scratch folder cannot take. Collective. */
    public static void requireScratch(Communicator world, String file, int rows, long doubles, long codes) {
        ScratchFile.requireSpace(
                world,
                FileFailure.subject(file),
                (double) rows * (double) (Double.BYTES * doubles + Integer.BYTES * codes));
    }

    /**
     * Counts distinct strings, whose size no file tells beforehand. It takes the length of each, and throws {@link Exceeded}
     * once the heap could not hold them a second time, as it must to make columns of them.
     */
    public static IntConsumer textInMemory(Communicator world) {
        var heap = new Heap(world);
        return text(world.resources().heapBytes() / 32, bytes -> heap.hasRoom((double) bytes));
    }

    /** The same for a piece, which may take this many bytes. */
    public static IntConsumer textWithin(long bytes) {
        return text(bytes, _ -> false);
    }

    private static IntConsumer text(long step, LongPredicate fits) {
        long[] taken = {0};
        return length -> {
            long before = taken[0];
            taken[0] += (long) PieceSize.BYTES_PER_STRING + length;
            if (taken[0] / step > before / step && !fits.test(taken[0])) {
                throw new Exceeded();
            }
        };
    }

    /** The code of some text in a column's dictionary. {@code memory} is told its length if it is new. */
    public static int code(Utf8List.Builder dictionary, byte[] text, int from, int to, IntConsumer memory) {
        if (!dictionary.hasRoomFor(to - from)) {
            throw new Exceeded();
        }
        int known = dictionary.size();
        int code = dictionary.code(text, from, to);
        if (code == known) {
            memory.accept(to - from);
        }
        return code;
    }

    /** Runs a step that does not communicate, and throws {@link Exceeded} on all ranks if it does so on any. Collective. */
    public static <T> T agree(Communicator world, Supplier<T> step) {
        Optional<T> result = world.agree(() -> {
            try {
                return Optional.of(step.get());
            } catch (Exceeded _) {
                return Optional.empty();
            }
        });
        if (world.any(result.isEmpty())) {
            throw new Exceeded();
        }
        return result.orElseThrow();
    }
}
