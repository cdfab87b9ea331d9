package tessera.comm;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tessera.comm.collective.Broadcasts;
import tessera.comm.collective.ProcessGroup;
import tessera.comm.collective.Reductions;
import tessera.comm.message.Call;
import tessera.comm.message.RemedyCodec;
import tessera.comm.message.Strings;

/** Gives all ranks the same outcome of a local step: its value, or its error. */
final class Agreement {
    /** What rank 0's step came to. */
    private enum Outcome {
        ERROR,
        BOOLEAN,
        INTEGER,
        LONG,
        DOUBLE,
        STRINGS,
        ARRAY
    }

    private static final List<Outcome> OUTCOMES = List.of(Outcome.values());
    private static final List<Slice.Type> TYPES = List.of(Slice.Type.values());

    private Agreement() {}

    /** See {@link Communicator#decideOnRoot}. */
    @SuppressWarnings("unchecked") // All ranks run the same step, so rank 0's value is a T.
    static <T> T decide(Communicator world, Supplier<T> step) {
        boolean root = world.rank() == 0;
        Object value = List.of();
        try {
            value = root ? step.get() : value;
        } catch (TesseraException e) {
            value = e;
        }
        long[] header = header(value);
        world.broadcast(Slice.of(header), 0);
        Object shared = switch (OUTCOMES.get((int) header[0])) {
            case ERROR -> throw share(world.group, root ? (TesseraException) value : null, 0);
            case BOOLEAN -> header[1] == 1;
            case INTEGER -> (int) header[1];
            case LONG -> header[1];
            case DOUBLE -> Double.longBitsToDouble(header[1]);
            case STRINGS -> world.broadcastStrings((List<String>) value, 0);
            case ARRAY -> {
                Slice data =
                        root ? Slice.ofArray(value) : TYPES.get((int) header[2]).allocate((int) header[1]);
                world.broadcast(data, 0);
                yield data.array();
            }
        };
        return (T) shared;
    }

    /** The outcome, a single value or an array's length, and the array's type. */
    private static long[] header(Object value) {
        return switch (value) {
            case TesseraException _ -> header(Outcome.ERROR, 0, 0);
            case Boolean flag -> header(Outcome.BOOLEAN, flag ? 1 : 0, 0);
            case Integer number -> header(Outcome.INTEGER, number, 0);
            case Long number -> header(Outcome.LONG, number, 0);
            case Double number -> header(Outcome.DOUBLE, Double.doubleToRawLongBits(number), 0);
            case List<?> _ -> header(Outcome.STRINGS, 0, 0);
            default -> {
                Slice data = Slice.ofArray(value);
                yield header(Outcome.ARRAY, data.length(), TYPES.indexOf(data.type()));
            }
        };
    }

    private static long[] header(Outcome outcome, long number, int type) {
        return new long[] {OUTCOMES.indexOf(outcome), number, type};
    }

    /** Collective. Returns if no rank has an error, and otherwise throws the lowest rank's. */
    static void settle(Communicator world, @Nullable TesseraException mine) {
        ProcessGroup group = world.group;
        int[] first = {mine == null ? group.size : group.rank};
        Reductions.allreduce(group.begin(Call.Kind.AGREE, Call.NONE, Slice.of(first), Op.MIN), Slice.of(first));
        if (first[0] < group.size) {
            throw share(group, first[0] == group.rank ? mine : null, first[0]);
        }
    }

    /** The error of {@code root}, on every rank. The others pass null. */
    private static TesseraException share(ProcessGroup group, @Nullable TesseraException mine, int root) {
        List<String> text = new ArrayList<>();
        if (mine != null) {
            text.add(mine.getClass().getName());
            // A subclass may make its own message, and then has no remedies.
            text.add(mine.remedies().isEmpty() ? mine.getMessage() : mine.problem());
            text.addAll(RemedyCodec.encode(mine.remedies()));
        }
        Slice sent = Broadcasts.broadcastAnyLength(
                group.begin(Call.Kind.AGREE, root, Slice.Type.BYTE), Slice.of(Strings.encode(text)), root);
        text = Strings.decode((byte[]) sent.array());
        TesseraException copy = rebuild(text.get(0), text.get(1));
        copy.restore(RemedyCodec.decode(text.subList(2, text.size())));
        if (mine == null) {
            return copy;
        }
        // Every rank must throw the same class, or they would take different catch clauses.
        return copy.getClass() == mine.getClass() ? mine : mine.withProblem(text.get(1));
    }

    private static TesseraException rebuild(String className, String message) {
        try {
            Constructor<? extends TesseraException> constructor = Class.forName(
                            className, false, Thread.currentThread().getContextClassLoader())
                    .asSubclass(TesseraException.class)
                    .getConstructor(String.class);
            TesseraException copy = constructor.newInstance(message);
            return message.equals(copy.getMessage()) ? copy : new TesseraException(message);
        } catch (ReflectiveOperationException e) {
            return new TesseraException(message);
        }
    }
}
