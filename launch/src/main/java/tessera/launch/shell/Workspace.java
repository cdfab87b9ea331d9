package tessera.launch.shell;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import jdk.jshell.spi.SPIResolutionException;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.dmat.DdMatrix;
import tessera.launch.program.CompiledClasses;

/**
 * One rank's copy of the shell's classes and variables. It is public only for the lines that the shell itself runs.
 */
public final class Workspace {
    private static final ScopedValue<Workspace> CURRENT = ScopedValue.newInstance();
    private static final int LONGEST_ARRAY = 1000;

    private final Communicator world;
    private final CompiledClasses classes = new CompiledClasses();
    private final Variables variables = new Variables();
    private final List<String> newClasses = new ArrayList<>();
    private @Nullable Object value;

    Workspace(Communicator world) {
        this.world = world;
    }

    /** The world of the rank that runs the line. */
    public static Communicator world() {
        return CURRENT.get().world;
    }

    /** What a variable held before a second declaration of it failed. */
    public static @Nullable Object kept(String name) {
        return CURRENT.get().variables.get(name);
    }

    /** Carries out an order, and returns the answer; only {@code KEEP} has one. */
    String perform(Order order) {
        try {
            switch (order.kind()) {
                case LOAD -> {
                    classes.add(order.className(), Base64.getDecoder().decode(order.detail()));
                    newClasses.add(order.className());
                }
                case RUN -> run(order.className(), order.detail());
                case KEEP -> {
                    variables.keep(classes.loadClass(order.className()));
                    return show();
                }
                case END -> {}
            }
            return "";
        } catch (InvocationTargetException e) {
            throw explain(Objects.requireNonNullElse(e.getCause(), e));
        } catch (ReflectiveOperationException | RuntimeException | Error e) {
            throw explain(e);
        }
    }

    private void run(String className, String methodName) throws ReflectiveOperationException {
        for (String name : newClasses) {
            Class<?> compiled = classes.loadClass(name);
            if (compiled.getEnclosingClass() == null) {
                variables.adopt(compiled);
            }
        }
        newClasses.clear();
        variables.restore();
        Method method = classes.loadClass(className).getMethod(methodName);
        method.setAccessible(true);
        value = ScopedValue.where(CURRENT, this).call(() -> method.invoke(null));
    }

    private static TesseraException explain(Throwable cause) {
        return switch (cause) {
            case TesseraException clear -> clear;
            case SPIResolutionException _ ->
                new TesseraException("A method or class that this line calls uses a name that is not declared yet.");
            case OutOfMemoryError _ ->
                new TesseraException(
                        "Out of memory. Set variables that are no longer needed to null, or raise --memory.");
            // This is how comm unwinds a rank after another has failed.
            case Error unwinding
            when unwinding.getClass().getPackage().equals(Communicator.class.getPackage()) -> throw unwinding;
            default -> new TesseraException(cause.toString(), cause);
        };
    }

    /** Collective for a matrix. Ranks other than 0 answer only with the simple values that are worth comparing. */
    private String show() {
        Object shown = value;
        value = null;
        return switch (shown) {
            case null -> "null";
            case String string -> '"' + string + '"';
            case Number _, Boolean _, Character _ -> shown.toString();
            case DdMatrix matrix -> {
                String corners = matrix.format();
                yield world.rank() == 0 ? corners : "";
            }
            case Object _ when world.rank() != 0 -> "";
            case Object array when array.getClass().isArray() -> showArray(array);
            default -> shown.toString();
        };
    }

    private static String showArray(Object array) {
        var text = new StringBuilder("[");
        int length = Array.getLength(array);
        for (int i = 0; i < length; i++) {
            if (text.length() > LONGEST_ARRAY) {
                return text + ", ... " + (length - i) + " more]";
            }
            Object element = Array.get(array, i);
            text.append(i == 0 ? "" : ", ")
                    .append(element != null && element.getClass().isArray() ? showArray(element) : element);
        }
        return text + "]";
    }
}
