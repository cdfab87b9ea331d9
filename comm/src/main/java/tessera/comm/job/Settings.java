package tessera.comm.job;

import java.lang.ScopedValue.CallableOp;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;

/**
 * How one job runs. It is fixed when the job starts, and is {@link #current} on the threads of its ranks. {@code Spmd}
 * describes the components, as system properties; null leaves one to its default.
 *
 * @param terminal whether standard error is shown on a terminal
 * @param wording how remedies are put to the job's user
 */
public record Settings(
        @Nullable Integer ranks,
        @Nullable Integer threads,
        @Nullable Shape grid,
        @Nullable Integer block,
        @Nullable String blas,
        boolean check,
        boolean profile,
        @Nullable Path trace,
        boolean brief,
        boolean terminal,
        Duration silence,
        @Nullable String mpiLibrary,
        Function<Remedy, String> wording) {
    /** The system property by which a launcher sets {@link #terminal}, since Java cannot ask. */
    public static final String TERMINAL = "tessera.terminal";

    private static final ScopedValue<Settings> CURRENT = ScopedValue.newInstance();

    /** The rows and columns of a process grid. */
    public record Shape(int rows, int cols) {
        private static final Pattern WRITTEN = Pattern.compile("0*([1-9][0-9]{0,3})[xX]0*([1-9][0-9]{0,3})");

        public static Optional<Shape> parse(String text) {
            Matcher sides = WRITTEN.matcher(text);
            return sides.matches()
                    ? Optional.of(new Shape(Integer.parseInt(sides.group(1)), Integer.parseInt(sides.group(2))))
                    : Optional.empty();
        }

        public int ranks() {
            return rows * cols;
        }

        @Override
        public String toString() {
            return rows + "x" + cols;
        }
    }

    /** Those of the job that this thread works for or is told to start, or else those of the system properties. */
    public static Settings current() {
        return CURRENT.isBound() ? CURRENT.get() : fromProperties();
    }

    /** Calls {@code work} with these as the current settings. */
    public <T extends @Nullable Object, X extends Throwable> T applyTo(CallableOp<T, X> work) throws X {
        return ScopedValue.where(CURRENT, this).call(work);
    }

    /** The number of embedded ranks. */
    public int rankCount() {
        return Objects.requireNonNullElse(ranks, Runtime.getRuntime().availableProcessors());
    }

    /** The problem and its remedies, for the job's user. */
    public String explain(TesseraException failure) {
        return failure.remedies().isEmpty()
                ? failure.getMessage()
                : Remedy.explain(failure.problem(), failure.remedies(), wording);
    }

    private static Settings fromProperties() {
        String grid = System.getProperty("tessera.grid");
        String trace = System.getProperty("tessera.trace");
        String mpiLibrary = System.getProperty("tessera.mpi.library", System.getenv("TESSERA_MPI_LIBRARY"));
        return new Settings(
                count("tessera.ranks"),
                count("tessera.threads"),
                grid == null ? null : shape(grid),
                count("tessera.block"),
                System.getProperty("tessera.blas"),
                Boolean.getBoolean("tessera.check"),
                Boolean.getBoolean("tessera.profile"),
                trace == null ? null : Path.of(trace),
                Boolean.getBoolean("tessera.brief"),
                Boolean.getBoolean(TERMINAL),
                Duration.ofSeconds(Objects.requireNonNullElse(count("tessera.silence"), 120)),
                mpiLibrary == null || mpiLibrary.isEmpty() ? null : mpiLibrary,
                Remedy::inJava);
    }

    /** Sets the system properties that the command line has options for. A user's program takes its settings from them. */
    public void export() {
        export("tessera.ranks", ranks);
        export("tessera.threads", threads);
        export("tessera.grid", grid);
        export("tessera.block", block);
        export("tessera.blas", blas);
        export("tessera.check", check ? true : null);
        export("tessera.profile", profile ? true : null);
        export("tessera.trace", trace);
    }

    private static void export(String property, @Nullable Object value) {
        if (value != null) {
            System.setProperty(property, value.toString());
        }
    }

    private static Shape shape(String text) {
        return Shape.parse(text)
                .orElseThrow(() -> new TesseraException("A grid shape is written like 2x3, not '" + text + "'."));
    }

    private static @Nullable Integer count(String property) {
        String text = System.getProperty(property);
        if (text != null && !text.matches("0*[1-9][0-9]{0,8}")) {
            throw new TesseraException(property + " must be a whole number of at least 1, but is '" + text + "'.");
        }
        return text == null ? null : Integer.valueOf(text);
    }
}
