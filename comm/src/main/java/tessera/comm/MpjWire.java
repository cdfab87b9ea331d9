package tessera.comm;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Point-to-point messages through MPJ Express 0.44, which is bound by reflection because it is not on Maven Central. Only
 * {@code Isend}, {@code Irecv} and {@code Test} are used: several of its collectives give wrong results, its blocking
 * send can deadlock, and its {@code Abort} does nothing.
 */
final class MpjWire implements Wire {
    private final Class<?> mpi;
    private final Object world;
    private final String device;
    private final Method isend;
    private final Method irecv;
    private final Method test;
    private final Map<ElementType, Object> types = new EnumMap<>(ElementType.class);
    private final int rank;
    private final int size;

    private MpjWire(String[] args) throws ReflectiveOperationException {
        mpi = Class.forName("mpi.MPI");
        if (mpi.getField("COMM_WORLD").get(null) != null) {
            throw new TesseraException(
                    "Under MPJ Express, a rank can call Spmd.run only once, and it calls MPI.Init itself.");
        }
        mpi.getMethod("Init", String[].class).invoke(null, (Object) args);
        world = mpi.getField("COMM_WORLD").get(null);
        device = args[2];
        Class<?>[] parameters = {Object.class, int.class, int.class, Class.forName("mpi.Datatype"), int.class, int.class
        };
        isend = world.getClass().getMethod("Isend", parameters);
        irecv = world.getClass().getMethod("Irecv", parameters);
        test = isend.getReturnType().getMethod("Test");
        for (ElementType type : ElementType.values()) {
            types.put(type, mpi.getField(type.name()).get(null));
        }
        rank = (int) world.getClass().getMethod("Rank").invoke(world);
        size = (int) world.getClass().getMethod("Size").invoke(world);
    }

    static MpjWire join(String[] args) {
        try {
            return new MpjWire(args);
        } catch (InvocationTargetException e) {
            throw new TesseraException("MPJ Express could not join the job: " + e.getCause(), e);
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new TesseraException(
                    "This process was started as a rank of an MPJ Express job, but MPJ's classes cannot be loaded (" + e
                            + "). Check MPJ_HOME, or use --via mpj.",
                    e);
        }
    }

    /** The multicore starter and the script around it. When they are stopped, they leave the ranks' JVM running. */
    static List<ProcessHandle> starters(String[] args) {
        List<ProcessHandle> starters = new ArrayList<>();
        if (args[2].equals("smpdev")) {
            ProcessHandle.current().parent().ifPresent(starter -> {
                starters.add(starter);
                starter.parent()
                        .filter(script ->
                                script.info().commandLine().orElse("").matches("\\S*sh \\S*mpjrun(\\.sh)? .*"))
                        .ifPresent(starters::add);
            });
        }
        return starters;
    }

    @Override
    public String name() {
        return "MPJ Express (" + (device.equals("smpdev") ? "multicore" : device) + ")";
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
        return String.valueOf(callStatic("Get_processor_name"));
    }

    @Override
    public Operation send(Slice data, int to, int tag) {
        return start(isend, data, to, tag);
    }

    @Override
    public Operation receive(Slice into, int from, int tag) {
        return start(irecv, into, from, tag);
    }

    private Operation start(Method method, Slice data, int peer, int tag) {
        Object type = Objects.requireNonNull(types.get(data.type));
        Object request = call(method, world, data.array, data.offset, data.length, type, peer, tag);
        return () -> call(test, request) != null;
    }

    /** It keeps a receive open for each peer, because hybdev looks for a message from any source only every 2 s. */
    @Override
    public Inbox inbox(int tag) {
        return new Inbox() {
            private final byte[][] frames = new byte[size][FRAME_BYTES];
            private final @Nullable Operation[] receives = new Operation[size];
            private int peer;

            @Override
            public @Nullable ByteBuffer poll() {
                for (int k = 0; k < size; k++) {
                    peer = (peer + 1) % size;
                    if (peer != rank && hasArrived()) {
                        return ByteBuffer.wrap(frames[peer]);
                    }
                }
                return null;
            }

            private boolean hasArrived() {
                Operation open = receives[peer];
                Operation receive = open != null ? open : receive(Slice.of(frames[peer]), peer, tag);
                boolean arrived = receive.test();
                receives[peer] = arrived ? null : receive;
                return arrived;
            }
        };
    }

    @Override
    public Collectives collectives(WireTransport transport, boolean crowded, boolean check) {
        return new Collectives();
    }

    @Override
    public void close() {
        var _ = callStatic("Finalize");
    }

    @Override
    public void abort() {
        System.exit(1);
    }

    private @Nullable Object callStatic(String name) {
        try {
            return call(mpi.getMethod(name), null);
        } catch (NoSuchMethodException e) {
            throw new TesseraException("This MPJ Express has no MPI." + name + ". Tessera needs version 0.44.", e);
        }
    }

    private static @Nullable Object call(Method method, @Nullable Object target, Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new TesseraException("MPJ Express failed in " + method.getName() + ": " + e.getCause(), e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("MPJ's methods are public", e);
        }
    }
}
