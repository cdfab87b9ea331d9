package tessera.comm.job;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import tessera.comm.TesseraException;

/** The system properties that this module reads. {@code Spmd} describes them. */
public final class Settings {
    private Settings() {}

    public static int ranks() {
        return positive("tessera.ranks").orElse(Runtime.getRuntime().availableProcessors());
    }

    public static OptionalInt threads() {
        return positive("tessera.threads");
    }

    public static boolean brief() {
        return Boolean.getBoolean("tessera.brief");
    }

    public static boolean check() {
        return Boolean.getBoolean("tessera.check");
    }

    public static boolean profile() {
        return Boolean.getBoolean("tessera.profile");
    }

    public static Optional<Path> trace() {
        return Optional.ofNullable(System.getProperty("tessera.trace")).map(Path::of);
    }

    public static Duration silence() {
        return Duration.ofSeconds(positive("tessera.silence").orElse(120));
    }

    public static Optional<String> mpiLibrary() {
        return Optional.ofNullable(System.getProperty("tessera.mpi.library", System.getenv("TESSERA_MPI_LIBRARY")))
                .filter(name -> !name.isEmpty());
    }

    private static OptionalInt positive(String name) {
        String text = System.getProperty(name);
        if (text == null) {
            return OptionalInt.empty();
        }
        if (!text.matches("0*[1-9][0-9]{0,8}")) {
            throw new TesseraException(name + " must be a whole number of at least 1, but is '" + text + "'.");
        }
        return OptionalInt.of(Integer.parseInt(text));
    }
}
