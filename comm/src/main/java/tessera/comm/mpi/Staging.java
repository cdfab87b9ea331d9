package tessera.comm.mpi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import tessera.comm.Slice;

/**
 * Off-heap memory through which data passes to and from MPI: the collector moves arrays, and a call that pins one must
 * not block. It lasts as long as the process, since MPI may have registered it with the network.
 */
final class Staging {
    /** The memory starts with a request handle and a flag; its data is aligned to a cache line. */
    private static final int FLAG = 8;

    private static final int DATA = 64;

    private final long start;
    private final ByteBuffer head;
    private final ByteBuffer data;

    Staging(int bytes) {
        MemorySegment memory = Arena.global().allocate(DATA + bytes, DATA);
        start = memory.address();
        head = memory.asByteBuffer().order(ByteOrder.nativeOrder());
        data = head.slice(DATA, bytes);
    }

    long request() {
        return start;
    }

    long flag() {
        return start + FLAG;
    }

    boolean isFlagged() {
        return head.getInt(FLAG) != 0;
    }

    long address() {
        return start + DATA;
    }

    ByteBuffer data() {
        return data;
    }

    void put(Slice window) {
        window.copyTo(data, 0);
    }

    void take(Slice window) {
        window.copyFrom(data, 0);
    }
}
