package tessera.comm;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;

/** The system properties that this package reads. {@link Spmd} describes them. */
final class Settings {
    private Settings() {}

    static int ranks() {
        return positive("tessera.ranks").orElse(Runtime.getRuntime().availableProcessors());
    }

    static OptionalInt threads() {
        return positive("tessera.threads");
    }

    static boolean brief() {
        return Boolean.getBoolean("tessera.brief");
    }

    static boolean check() {
        return Boolean.getBoolean("tessera.check");
    }

    static boolean profile() {
        return Boolean.getBoolean("tessera.profile");
    }

    static Optional<Path> trace() {
        return Optional.ofNullable(System.getProperty("tessera.trace")).map(Path::of);
    }

    static Duration silence() {
        return Duration.ofSeconds(positive("tessera.silence").orElse(120));
    }

    static Optional<String> mpiLibrary() {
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
