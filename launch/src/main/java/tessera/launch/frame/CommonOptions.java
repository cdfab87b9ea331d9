package tessera.launch.frame;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.comm.job.Launch;
import tessera.comm.job.Settings;
import tessera.comm.job.Settings.Shape;
import tessera.launch.start.Installation;
import tessera.launch.start.Via;

/** The options that every command takes. */
@Heading("Ranks and diagnosis")
final class CommonOptions {
    @Option(
            names = {"-n", "--ranks"},
            paramLabel = "N",
            converter = Count.class,
            description = "The number of ranks. Default: the cores that this process may use.")
    @Nullable
    Integer ranks;

    @Option(
            names = "--via",
            paramLabel = "embedded|mpi|mpj",
            description = "Start the ranks as threads (the default), with mpirun, or with MPJ Express.")
    @Nullable
    Via via;

    @Option(
            names = "--hosts",
            paramLabel = "FILE",
            description = "Hosts to run on with --via mpi or mpj, one to a line.")
    @Nullable
    Path hosts;

    @Option(
            names = "--grid",
            paramLabel = "RxC",
            converter = ShapeConverter.class,
            description = "Rows and columns of the process grid. Default: nearly square.")
    @Nullable
    Shape grid;

    @Option(
            names = "--block",
            paramLabel = "N",
            converter = Count.class,
            description = "The block size of distributed matrices. Default: 128.")
    @Nullable
    Integer block;

    @Option(
            names = "--threads",
            paramLabel = "N",
            converter = Count.class,
            description = "BLAS threads of each rank. Default: its share of the cores.")
    @Nullable
    Integer threads;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Size.class,
            description = "Heap of each process, such as 512m or 8g; embedded ranks share one. Default: 80%% of the"
                    + " memory, divided among the node's processes.")
    @Nullable
    String memory;

    @Option(
            names = "--blas",
            paramLabel = "PATH",
            description = "A BLAS and LAPACK library to use in place of the bundled OpenBLAS, or java for none.")
    @Nullable
    String blas;

    @Option(names = "--check", description = "Over MPI, check that all ranks make the same collective calls.")
    boolean check;

    @Option(names = "--verbose", description = "Show the stack trace of an error.")
    boolean verbose;

    @Option(names = "--profile", description = "Show the time, traffic and memory of each operation on each rank.")
    boolean profile;

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description = "Write a timeline of the operations in the Chrome trace format.")
    @Nullable
    Path trace;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** The number of ranks that -n or --grid asks for, if either does. */
    @Nullable
    Integer askedRanks() {
        return ranks == null && grid != null ? Integer.valueOf(grid.ranks()) : ranks;
    }

    void validate(Launch.Kind launcher) {
        if (ranks != null && grid != null && grid.ranks() != ranks) {
            throw new UsageException("--grid " + grid + " needs " + grid.ranks() + " ranks, but -n is " + ranks + ".");
        }
        if (hosts != null && via != Via.MPI && via != Via.MPJ) {
            throw new UsageException("--hosts needs --via mpi or --via mpj.");
        }
        if (launcher != Launch.Kind.EMBEDDED && via != null && !via.name().equals(launcher.name())) {
            throw new UsageException("--via " + via.name().toLowerCase(Locale.ROOT) + " cannot work: an " + launcher
                    + " launcher has started this process as a rank already.");
        }
        if (memory != null && !Installation.startedByScript()) {
            throw new UsageException("--memory works only through the tessera script. Give java -Xmx instead.");
        }
        if (launcher == Launch.Kind.EMBEDDED && hosts != null && !Files.isRegularFile(hosts)) {
            throw new TesseraException("Cannot read the hosts from " + hosts + ": there is no such file.");
        }
    }

    /** The job's settings: these options, over any system properties that the JVM was given. */
    Settings settings(Function<Remedy, String> wording) {
        Settings given = Settings.current();
        return new Settings(
                or(askedRanks(), given.ranks()),
                or(threads, given.threads()),
                or(grid, given.grid()),
                or(block, given.block()),
                or(blas, given.blas()),
                check || given.check(),
                profile || given.profile(),
                or(trace, given.trace()),
                !verbose,
                given.terminal(),
                given.silence(),
                given.mpiLibrary(),
                wording);
    }

    private static <T> @Nullable T or(@Nullable T first, @Nullable T second) {
        return first == null ? second : first;
    }

    static final class ShapeConverter implements ITypeConverter<Shape> {
        @Override
        public Shape convert(String text) {
            return Shape.parse(text)
                    .orElseThrow(
                            () -> new TypeConversionException("'" + text + "' is not rows x columns, such as 2x3"));
        }
    }

    static final class Count implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("0*[1-9][0-9]{0,8}")) {
                throw new TypeConversionException("'" + text + "' is not a whole number from 1 to 999999999");
            }
            return Integer.valueOf(text);
        }
    }

    /** Accepts just the sizes that the launcher script turns into a heap. */
    static final class Size implements ITypeConverter<String> {
        private static final Pattern SIZE = Pattern.compile("([0-9]{1,7}(?:\\.[0-9]{1,3})?)([mMgGtT])(?:i?[bB])?");

        @Override
        public String convert(String text) {
            Matcher parts = SIZE.matcher(text);
            if (parts.matches()) {
                int unit = "mgt".indexOf(Character.toLowerCase(parts.group(2).charAt(0)));
                double megabytes = Math.scalb(Double.parseDouble(parts.group(1)), 10 * unit);
                if (megabytes >= 32 && megabytes <= 16 << 20) {
                    return text;
                }
            }
            throw new TypeConversionException("'" + text + "' is not a size from 32m to 16t, such as 512m or 8g");
        }
    }
}
