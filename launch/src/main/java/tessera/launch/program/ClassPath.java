package tessera.launch.program;

import java.io.File;
import tessera.launch.start.Installation;

/** Where a compiler finds Tessera's libraries. */
public final class ClassPath {
    private ClassPath() {}

    /** Tessera's own jar and the JVM's class path, which under mpjrun lacks that jar. */
    public static String ofThisProcess() {
        return Installation.jar() + File.pathSeparator + System.getProperty("java.class.path");
    }
}
