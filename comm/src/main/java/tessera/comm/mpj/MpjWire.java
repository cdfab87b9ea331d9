package tessera.comm.mpj;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.comm.collective.CollectiveAlgorithms;
import tessera.comm.job.SharedRefusal;
import tessera.comm.wire.Wire;
import tessera.comm.wire.WireTransport;

/**
 * Point-to-point messages through MPJ Express 0.44, which is bound by reflection because it is not on Maven Central. Only
 * {@code Isend}, {@code Irecv} and {@code Test} are used: several of its collectives give wrong results, its blocking
 * send can deadlock, and its {@code Abort} does nothing.
 */
public final class MpjWire implements Wire {
    private static final Pattern STARTER = Pattern.compile(
            "lib/(starter|daemon)\\.jar|runtime\\.(starter\\.MPJRun|daemon\\.MPJDaemon)|^\\S*sh \\S*mpjrun(\\.sh)? ");

    /** The main class and arguments of a JVM that holds ranks: one of MPJ's wrappers, or a niodev rank by itself. */
    private static final Pattern RANK_COMMAND =
            Pattern.compile("runtime\\.(starter|daemon)\\.|\\S+ [0-9]+ #.* niodev\\b");

    private final Class<?> mpi;
    private final Object world;
    private final String device;
    private final Method isend;
    private final Method irecv;
    private final Method test;
    private final Map<Slice.Type, Object> types = new EnumMap<>(Slice.Type.class);
    private final int rank;
    private final int size;
    private final List<Object> links;
    private volatile boolean broken;

    private MpjWire(String[] args) throws ReflectiveOperationException {
        mpi = Class.forName("mpi.MPI");
        if (mpi.getField("COMM_WORLD").get(null) != null) {
            throw new SharedRefusal(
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
        for (Slice.Type type : Slice.Type.values()) {
            types.put(type, mpi.getField(type.name()).get(null));
        }
        rank = (int) world.getClass().getMethod("Rank").invoke(world);
        size = (int) world.getClass().getMethod("Size").invoke(world);
        links = Stream.generate(Object::new).limit(size).toList();
    }

    public static MpjWire join(String[] args) {
        try {
            return new MpjWire(args);
        } catch (InvocationTargetException e) {
            throw new TesseraException("MPJ Express could not join the job: " + e.getCause(), e);
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new TesseraException(
                    "This process was started as a rank of an MPJ Express job, but MPJ's classes cannot be loaded (" + e
                            + "). Check MPJ_HOME, or let the tessera command start the ranks.",
                    e);
        }
    }

    /** Whether this process belongs to an MPJ job, whatever its program has done with the arguments that say so. */
    public static boolean startedThisProcess() {
        return RANK_COMMAND.matcher(System.getProperty("sun.java.command", "")).lookingAt();
    }

    /** MPJ's processes above this one: its daemon, or its starter and the script around that. They leave orphans. */
    public static List<ProcessHandle> starters() {
        return Stream.iterate(
                        ProcessHandle.current().parent(), Optional::isPresent, p -> p.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream)
                .takeWhile(process ->
                        STARTER.matcher(process.info().commandLine().orElse("")).find())
                .toList();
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

    /** After a send on a closed connection niodev keeps that peer's lock, and a second send would block for ever. */
    @Override
    public Operation send(Slice data, int to, int tag) {
        synchronized (links.get(to)) {
            try {
                return broken ? () -> false : start(isend, data, to, tag);
            } catch (TesseraException e) {
                if (Stream.iterate((Throwable) e, Objects::nonNull, Throwable::getCause)
                        .noneMatch(IOException.class::isInstance)) {
                    throw e;
                }
                broken = true;
                return () -> false;
            }
        }
    }

    @Override
    public boolean breaksOnDeath() {
        return true;
    }

    @Override
    public boolean isBroken() {
        return broken;
    }

    @Override
    public Operation receive(Slice into, int from, int tag) {
        return start(irecv, into, from, tag);
    }

    private Operation start(Method method, Slice data, int peer, int tag) {
        Object type = Objects.requireNonNull(types.get(data.type()));
        Object request = call(method, world, data.array(), data.offset(), data.length(), type, peer, tag);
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
    public CollectiveAlgorithms collectives(WireTransport transport, boolean crowded, boolean check) {
        return new CollectiveAlgorithms();
    }

    @Override
    public void close() {
        var _ = callStatic("Finalize");
    }

    /** Does nothing: MPJ's starter offers no way to report a failure. */
    @Override
    public void notifyLauncher() {}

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
