package tessera.launch.program;

import java.io.File;
import java.net.URI;
import java.nio.file.Path;

/** Where a compiler finds Tessera's libraries. */
public final class ClassPath {
    private ClassPath() {}

    /** Tessera's own jar, whose manifest names the rest, and the JVM's class path; under mpjrun that lacks the jar. */
    public static String ofThisProcess() {
        var location = ClassPath.class.getProtectionDomain().getCodeSource().getLocation();
        return Path.of(URI.create(location.toString().replace(" ", "%20")))
                + File.pathSeparator
                + System.getProperty("java.class.path");
    }
}
