package tessera.comm;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tessera.comm.collective.Broadcasts;
import tessera.comm.collective.Group;
import tessera.comm.collective.Reductions;
import tessera.comm.collective.Round;
import tessera.comm.message.Call;
import tessera.comm.message.ElementType;
import tessera.comm.message.Operator;
import tessera.comm.message.RemedyCodec;
import tessera.comm.message.Strings;
import tessera.comm.message.Window;

/** Turns an error on some ranks into the same error on all. */
final class Agreement {
    private Agreement() {}

    /** Collective. Returns if no rank has an error, and otherwise throws the lowest rank's. */
    static void settle(Group group, @Nullable TesseraException mine) {
        int[] first = {mine == null ? group.size : group.rank};
        Round round = group.begin(Call.Kind.AGREE, Call.NONE, Window.of(first), Operator.MIN);
        Reductions.allreduce(round, Window.of(first));
        if (first[0] == group.size) {
            return;
        }
        List<String> text = new ArrayList<>();
        if (mine != null) {
            text.add(mine.getClass().getName());
            // A subclass may make its own message, and then has no remedies.
            text.add(mine.remedies().isEmpty() ? mine.getMessage() : mine.problem());
            text.addAll(RemedyCodec.encode(mine.remedies()));
        }
        Window sent = Broadcasts.broadcastAnyLength(
                group.begin(Call.Kind.AGREE, first[0], ElementType.BYTE), Window.of(Strings.encode(text)), first[0]);
        text = Strings.decode((byte[]) sent.array);
        TesseraException copy = rebuild(text.get(0), text.get(1));
        copy.restore(RemedyCodec.decode(text.subList(2, text.size())));
        if (mine == null || first[0] != group.rank) {
            throw copy;
        }
        // Every rank must throw the same class, or they would take different catch clauses.
        throw copy.getClass() == mine.getClass() ? mine : mine.withProblem(text.get(1));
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
