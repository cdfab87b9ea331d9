package tessera.launch.start;

import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The Tessera and the Java that this process runs on, for starting more of the same. */
public final class Installation {
    private static final String HEAP_SHARE = "-XX:MaxRAMPercentage=";

    private Installation() {}

    /** {@code lib/tessera.jar}, whose manifest names all the libraries. */
    public static Path jar() {
        try {
            return Path.of(Installation.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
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
