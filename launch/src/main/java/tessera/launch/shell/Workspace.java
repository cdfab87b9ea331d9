package tessera.launch.shell;

import java.io.IOError;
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
import tessera.comm.job.JobAborted;
import tessera.comm.job.StandardOutput;
import tessera.launch.program.CompiledClasses;

/**
 * One rank's copy of the shell's classes and variables. It is public only for the code that the shell itself adds.
 */
public final class Workspace {
    private static final ScopedValue<Workspace> CURRENT = ScopedValue.newInstance();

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

    /** Ends the line if its rank has been told to stop. Threads that the line has started are its own affair. */
    public static void heedInterrupt() throws InterruptedException {
        if (Thread.currentThread().isInterrupted() && CURRENT.isBound()) {
            throw new InterruptedException();
        }
    }

    /** Carries out an instruction, and returns the answer; only {@code KEEP} has one. */
    String perform(Instruction instruction) {
        try {
            switch (instruction.kind()) {
                case LOAD -> {
                    classes.add(instruction.className(), Base64.getDecoder().decode(instruction.detail()));
                    newClasses.add(instruction.className());
                }
                case RUN -> run(instruction.className(), instruction.detail());
                case KEEP -> {
                    variables.keep(classes.loadClass(instruction.className()));
                    Object shown = value;
                    value = null;
                    return ValueFormat.show(shown, world);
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
            case JobAborted unwinding -> throw unwinding;
            case IOError unwritten when StandardOutput.isFailure(unwritten) -> throw unwritten;
            default -> new TesseraException(cause.toString(), cause);
        };
    }
}
