package tessera.launch.program;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Loads classes that were compiled in memory, above Tessera's own. */
public final class CompiledClasses extends ClassLoader {
    private final Map<String, byte[]> classFiles = new ConcurrentHashMap<>();

    public CompiledClasses() {
        super(CompiledClasses.class.getClassLoader());
    }

    public void add(String name, byte[] classFile) {
        classFiles.put(name, classFile);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] classFile = classFiles.get(name);
        if (classFile == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, classFile, 0, classFile.length);
    }
}
