package tessera.comm.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tessera.comm.collective.Collectives;
import tessera.comm.job.JobError;
import tessera.comm.job.Pause;
import tessera.comm.job.SharedRefusal;
import tessera.comm.message.ElementType;
import tessera.comm.message.Window;
import tessera.comm.wire.Wire;
import tessera.comm.wire.WireTransport;

/**
 * Point-to-point messages through native MPI. The collector moves arrays, and a call that pins one must not block, so
 * data passes through off-heap buffers, which are reused and so stay in cache.
 */
public final class MpiWire implements Wire {
    private static final int THREAD_MULTIPLE = 3;

    /** A buffer starts with a request handle and a flag; its data is aligned to a cache line. */
    private static final int FLAG = 8;

    private static final int DATA = 64;
    private static final int SHORT_BYTES = 512;

    private final MpiLibrary mpi;
    private final int rank;
    private final int size;
    private final long bytes;
    private final MpiLibrary.Function isend;
    private final MpiLibrary.Function irecv;
    private final MpiLibrary.Function test;
    private final List<Pool> pools = List.of(new Pool(SHORT_BYTES), new Pool(FRAME_BYTES), new Pool(CHUNK_BYTES));
    private final List<AnySource> inboxes = new ArrayList<>();

    private MpiWire(MpiLibrary mpi) {
        this.mpi = mpi;
        rank = (int) mpi.get("MPI_Comm_rank", mpi.world);
        size = (int) mpi.get("MPI_Comm_size", mpi.world);
        bytes = mpi.type(ElementType.BYTE);
        isend = mpi.function("MPI_Isend");
        irecv = mpi.function("MPI_Irecv");
        test = mpi.function("MPI_Test");
    }

    /** Joins the job, or refuses: tasks that ran on alone would each do all the work, and write the same files. */
    public static MpiWire join(MpiLauncher launcher) {
        if (!launcher.reachable()) {
            throw new SharedRefusal(
                    "srun started " + launcher.size().orElse(0) + " tasks with no way to reach each"
                            + " other. Use srun --mpi=pmix (Open MPI) or --mpi=pmi2 (MPICH), or start one task with many cores.");
        }
        var mpi = MpiLibrary.load(launcher.libraries());
        if (mpi.get("MPI_Initialized") != 0) {
            throw new SharedRefusal("Under MPI, a process can call Spmd.run only once. Do all the work in one call.");
        }
        if (mpi.get("MPI_Init_thread", 0, 0, THREAD_MULTIPLE) < THREAD_MULTIPLE) {
            throw new JobError(mpi.name + " was built without MPI_THREAD_MULTIPLE, which Tessera needs.");
        }
        mpi.function("MPI_Comm_set_errhandler").call(mpi.world, mpi.returnErrors);
        var wire = new MpiWire(mpi);
        int started = launcher.size().orElse(Math.max(wire.size, launcher.rank() + 1));
        if (wire.size != started) {
            throw new SharedRefusal("The launcher started " + started + " tasks, but " + mpi.name + " sees " + wire.size
                    + ". Use the launcher that belongs to this library, or set TESSERA_MPI_LIBRARY to the launcher's.");
        }
        return wire;
    }

    @Override
    public String name() {
        return mpi.name;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String host() {
        return mpi.text("MPI_Get_processor_name");
    }

    @Override
    public Operation send(Window data, int to, int tag) {
        Pool pool = poolFor(data);
        MemorySegment buffer = pool.take();
        MemorySegment.copy(data.segment(), 0, buffer, DATA, data.bytes());
        isend.call(buffer.address() + DATA, data.bytes(), bytes, to, tag, mpi.world, buffer.address());
        return () -> {
            boolean done = isComplete(buffer);
            if (done) {
                pool.give(buffer);
            }
            return done;
        };
    }

    @Override
    public Operation receive(Window into, int from, int tag) {
        Pool pool = poolFor(into);
        MemorySegment buffer = pool.take();
        irecv.call(buffer.address() + DATA, into.bytes(), bytes, from, tag, mpi.world, buffer.address());
        return () -> {
            boolean done = isComplete(buffer);
            if (done) {
                MemorySegment.copy(buffer, DATA, into.segment(), 0, into.bytes());
                pool.give(buffer);
            }
            return done;
        };
    }

    private boolean isComplete(MemorySegment buffer) {
        test.call(buffer.address(), buffer.address() + FLAG, mpi.ignoreStatus);
        return buffer.get(JAVA_INT, FLAG) != 0;
    }

    private Pool poolFor(Window data) {
        return pools.get(data.bytes() <= SHORT_BYTES ? 0 : data.bytes() <= FRAME_BYTES ? 1 : 2);
    }

    @Override
    public Inbox inbox(int tag) {
        inboxes.add(new AnySource(tag));
        return inboxes.getLast();
    }

    @Override
    public boolean breaksOnDeath() {
        return false;
    }

    @Override
    public boolean isBroken() {
        return false;
    }

    /** MPICH spins in its collectives, so that with more ranks than cores each one costs a time slice or several. */
    @Override
    public Collectives collectives(WireTransport transport, boolean crowded, boolean check) {
        return crowded && !mpi.openMpi ? new Collectives() : new MpiCollectives(mpi, transport, check);
    }

    @Override
    public void close() {
        inboxes.forEach(AnySource::cancel);
        mpi.function("MPI_Finalize").call();
    }

    /**
     * After Ctrl-C, MPICH's launcher often exits with 0 whatever its ranks do, unless one aborts. Open MPI's goes by their
     * exit status, and its notice of an abort often comes out as an internal error.
     */
    @Override
    public void notifyLauncher() {
        if (!mpi.openMpi) {
            Pause.of(Duration.ofMillis(300)); // for output to be forwarded, and for other ranks to clean up
            mpi.function("MPI_Abort").call(mpi.world, 1);
        }
    }

    /** Buffers of one size. They last as long as the process, since MPI may have registered them with the network. */
    private static final class Pool {
        private final int capacity;
        private final ArrayDeque<MemorySegment> free = new ArrayDeque<>();

        Pool(int capacity) {
            this.capacity = capacity;
        }

        synchronized MemorySegment take() {
            return free.isEmpty() ? Arena.global().allocate(DATA + capacity, DATA) : free.pop();
        }

        synchronized void give(MemorySegment buffer) {
            free.push(buffer);
        }
    }

    private final class AnySource implements Inbox {
        private final int tag;
        private final MemorySegment buffer = Arena.global().allocate(DATA + FRAME_BYTES, DATA);
        private final ByteBuffer frame = buffer.asSlice(DATA).asByteBuffer();
        private boolean posted;

        AnySource(int tag) {
            this.tag = tag;
        }

        @Override
        public @Nullable ByteBuffer poll() {
            if (!posted) {
                irecv.call(
                        buffer.address() + DATA, FRAME_BYTES, bytes, mpi.anySource, tag, mpi.world, buffer.address());
            }
            posted = !isComplete(buffer);
            return posted ? null : frame;
        }

        void cancel() {
            if (posted) {
                mpi.function("MPI_Cancel").call(buffer.address());
                mpi.function("MPI_Wait").call(buffer.address(), mpi.ignoreStatus);
            }
        }
    }
}
