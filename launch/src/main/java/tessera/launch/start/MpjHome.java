package tessera.launch.start;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tessera.comm.TesseraException;

/** An installation of MPJ Express: the one at MPJ_HOME, or else Debian's. */
public record MpjHome(Path folder) {
    private static final String DEBIAN = "/usr/share/mpj";
    private static final Path DEBIAN_JARS = Path.of("/usr/share/java");

    /** MPJ's jars look for these beside them. Debian installs them elsewhere, so that its mpjrun cannot start. */
    private static final List<String> LIBRARIES =
            List.of("log4j-1.2.jar", "commons-cli.jar", "commons-codec.jar", "commons-io.jar");

    /** The home that {@code --via mpj} would use. */
    public static Optional<MpjHome> find() {
        Path folder = expected();
        return Files.isRegularFile(folder.resolve("lib/starter.jar"))
                ? Optional.of(new MpjHome(folder))
                : Optional.empty();
    }

    static MpjHome require() {
        return find().orElseThrow(() -> new TesseraException("--via mpj needs MPJ Express, which is not in "
                + expected() + ". Install it (Debian: libmpj-java), or set MPJ_HOME."));
    }

    /** The named jars of this home, and the libraries that they need. */
    String classPath(String... jars) {
        return Stream.concat(
                        Stream.of(jars).map(folder.resolve("lib")::resolve),
                        LIBRARIES.stream()
                                .filter(jar ->
                                        !Files.exists(folder.resolve("lib").resolve(jar)))
                                .map(DEBIAN_JARS::resolve)
                                .filter(Files::exists))
                .map(Path::toString)
                .collect(joining(File.pathSeparator));
    }

    ProcessBuilder starter(List<String> command) {
        var builder = new ProcessBuilder(command);
        builder.environment().put("MPJ_HOME", folder.toString());
        return builder;
    }

    private static Path expected() {
        return Path.of(System.getenv().getOrDefault("MPJ_HOME", DEBIAN)).toAbsolutePath();
    }
}
