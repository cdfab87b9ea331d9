package tessera.launch.start;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The Tessera and the Java that this process runs on, for starting more of the same. */
public final class Installation {
    private static final String HEAP_SHARE = "-XX:MaxRAMPercentage=";

    private Installation() {}

    /**
     * {@code lib/tessera.jar}, whose manifest names all the libraries. The class loader knows where it is; the code source
     * of a class from the ahead-of-time cache says where it was when the cache was made.
     */
    public static Path jar() {
        String entry = Installation.class.getName().replace('.', '/') + ".class";
        String url = String.valueOf(Installation.class.getResource("/" + entry));
        return Path.of(URI.create(url.replaceFirst("^jar:", "").replaceFirst("!?/" + entry + "$", "")));
    }

    /** Where a compiler finds the libraries: Tessera's jar, and the JVM's class path, which under mpjrun lacks it. */
    public static String classPath() {
        return jar() + File.pathSeparator + System.getProperty("java.class.path");
    }

    /** Whether {@code bin/tessera} started this process, or the one that started it, and so chose the JVM's options. */
    public static boolean startedByScript() {
        return Boolean.getBoolean("tessera.script");
    }

    static Path script() {
        return jar().resolveSibling("../bin/tessera").normalize();
    }

    static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** This JVM's options, for one of {@code sharing} JVMs on a node that start from another class path. */
    static List<String> jvmOptions(int sharing) {
        List<String> options = new ArrayList<>(List.of("--enable-native-access=ALL-UNNAMED"));
        for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
            if (option.startsWith(HEAP_SHARE)) {
                double share = Double.parseDouble(option.substring(HEAP_SHARE.length())) / sharing;
                options.add(HEAP_SHARE + String.format(Locale.ROOT, "%.3f", share));
            } else if (!option.startsWith("-XX:AOTCache=")) {
                options.add(option);
            }
        }
        return options;
    }
}
