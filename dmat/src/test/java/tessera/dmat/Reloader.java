package tessera.dmat;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.UnaryOperator;
import tessera.dmat.kernel.Backend;

/** Loads a second copy of the grid and matrix classes, tests included, with statics of its own. The ranks stay shared. */
public final class Reloader extends ClassLoader {
    private final UnaryOperator<byte[]> rewrite;

    public Reloader(UnaryOperator<byte[]> rewrite) {
        super(Reloader.class.getClassLoader());
        this.rewrite = rewrite;
        Backend.get(); // so that netlib binds to the library that the other tests use
    }

    /** An instance of the second copy of a public class, as one of the JDK's interfaces. */
    @SuppressWarnings("unchecked") // The two copies implement the same interfaces.
    public <T> T instantiate(Class<? extends T> type) throws ReflectiveOperationException {
        return (T) loadClass(type.getName()).getConstructor().newInstance();
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        boolean ours = name.startsWith("tessera.dmat.") || name.startsWith("tessera.grid.");
        if (!ours || name.startsWith(ArrayMeter.class.getName())) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            byte[] bytes = rewrite.apply(in.readAllBytes());
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
