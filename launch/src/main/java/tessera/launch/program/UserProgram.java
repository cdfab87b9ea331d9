package tessera.launch.program;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;

/** A user's program, ready to run with Tessera's libraries on its class path. */
public final class UserProgram {
    private final Class<?> type;
    private final Method main;

    private UserProgram(Class<?> type, Method main) {
        this.type = type;
        this.main = main;
    }

    /** Compiles a {@code .java} file or opens a {@code .jar}, and finds its main method as {@code java} would. */
    public static UserProgram load(Path file) {
        String name = file.toString();
        if (!name.endsWith(".java") && !name.endsWith(".jar")) {
            throw new TesseraException("Cannot run " + file + ": a program is a .java source file or a .jar.");
        }
        if (!Files.isRegularFile(file)) {
            throw new TesseraException("Cannot run " + file + ": there is no such file.");
        }
        try {
            Class<?> type = name.endsWith(".jar") ? mainClassOfJar(file) : SourceFile.compile(file);
            return new UserProgram(type, mainMethod(type, file));
        } catch (IOException e) {
            throw new TesseraException("Cannot read " + file + ": " + e.getMessage() + ".", e);
        } catch (ClassNotFoundException | LinkageError e) {
            throw new TesseraException("Cannot load the main class of " + file + ": " + e + ".", e);
        }
    }

    /**
     * Calls the main method on this thread.
     *
     * @throws InvocationTargetException around whatever the program throws
     */
    public void run(String[] arguments) throws InvocationTargetException {
        Thread.currentThread().setContextClassLoader(type.getClassLoader());
        try {
            main.setAccessible(true);
            main.invoke(receiver(), main.getParameterCount() == 1 ? new Object[] {arguments} : new Object[0]);
        } catch (ExceptionInInitializerError e) {
            throw new InvocationTargetException(e);
        } catch (NoSuchMethodException | InstantiationException | IllegalAccessException e) {
            throw new TesseraException(
                    type.getName() + " needs a static main method, or a constructor without parameters.", e);
        }
    }

    private @Nullable Object receiver()
            throws NoSuchMethodException, InstantiationException, IllegalAccessException, InvocationTargetException {
        if (Modifier.isStatic(main.getModifiers())) {
            return null;
        }
        var constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    private static Class<?> mainClassOfJar(Path file) throws IOException, ClassNotFoundException {
        String name;
        try (var jar = new JarFile(file.toFile())) {
            Manifest manifest = jar.getManifest();
            name = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
        }
        if (name == null) {
            throw new TesseraException("Cannot run " + file + ": its manifest names no Main-Class.");
        }
        var loader = new URLClassLoader(new URL[] {file.toUri().toURL()}, UserProgram.class.getClassLoader());
        return Class.forName(name.strip(), false, loader);
    }

    /** A main method with a {@code String[]} parameter goes before one with none (JLS 12.1.4). */
    private static Method mainMethod(Class<?> type, Path file) {
        return Stream.<Class<?>>iterate(type, each -> each != null, Class::getSuperclass)
                .flatMap(each -> Arrays.stream(each.getDeclaredMethods()))
                .filter(UserProgram::isMain)
                .max(Comparator.comparingInt(Method::getParameterCount))
                .orElseThrow(() ->
                        new TesseraException("Cannot run " + file + ": " + type.getName() + " has no main method."));
    }

    private static boolean isMain(Method method) {
        return method.getName().equals("main")
                && method.getReturnType() == void.class
                && !Modifier.isPrivate(method.getModifiers())
                && (method.getParameterCount() == 0
                        || Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class}));
    }
}
