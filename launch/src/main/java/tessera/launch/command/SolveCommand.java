package tessera.launch.command;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.dmat.DdMatrix;
import tessera.dmat.Position;
import tessera.dmat.Solution;
import tessera.grid.Grid;
import tessera.io.Matrices;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.launch.frame.DistinctFiles;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.RankCommand;
import tessera.launch.frame.Terminal;
import tessera.launch.frame.UsageException;

/** {@code tessera solve}. */
@Command(
        name = "solve",
        description = "Solve A X = B: by least squares if A is tall, with least norm if it is wide.",
        footer = "%nExample:%n  tessera solve a.mtx b.csv --out x.csv")
public final class SolveCommand extends RankCommand {
    private static final Path STANDARD_STREAM = Path.of(Tables.STANDARD_STREAM);

    /** An error this many times that of rounding puts half the digits of a number in doubt. */
    private static final double HALF_THE_DIGITS = 1e8;

    @Parameters(index = "0", paramLabel = "A", description = "The matrix: a file, a folder, a quoted glob, or -.")
    private Path matrix = Path.of("");

    @Parameters(index = "1", paramLabel = "B", description = "The right-hand sides, one in each column.")
    private Path sides = Path.of("");

    @Option(names = "--out", paramLabel = "X", description = "The file to write. Default: CSV on standard output.")
    private Path out = STANDARD_STREAM;

    @Option(names = "--output-format", paramLabel = "EXT", description = "Write the format with this extension.")
    private @Nullable String format;

    @Option(
            names = "--minimum-norm",
            description = "Accept an A of any rank, and give the least squares solution of least norm.")
    private boolean minimumNorm;

    @Mixin
    private Destination destination = new Destination();

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    @Override
    protected void prepare() {
        reading.options();
        DistinctFiles.require(List.of(matrix, sides), List.of(out));
        if (matrix.equals(STANDARD_STREAM) && sides.equals(STANDARD_STREAM)) {
            throw new UsageException("Only one of A and B can come from standard input.");
        }
    }

    @Override
    protected boolean usesBlas() {
        return true;
    }

    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) {
        WriteOptions writing = format == null
                ? destination.options(terminal)
                : destination.options(terminal).withFormat(format);
        Tables.checkWritable(world, out, writing);
        Grid grid = Grid.of(world);
        DdMatrix a = read(grid, "A", matrix, terminal);
        DdMatrix b = read(grid, "B", sides, terminal);
        if (a.getNumRows() != b.getNumRows()) {
            throw new TesseraException("A and B must have the same number of rows, but " + matrix + " is " + shape(a)
                    + " and " + sides + " is " + shape(b) + "."
                    + (b.getNumCols() == a.getNumRows() ? " Each right-hand side must be a column." : ""));
        }
        DdMatrix x;
        try (var _ = terminal.progress("solving")) {
            x = solve(a, b, terminal);
        }
        x.setColnames(b.colnames());
        if (out.equals(STANDARD_STREAM)) {
            Tables.write(
                    Matrices.toTable(x), terminal.out(), x.colnames().isEmpty() ? writing.withoutHeader() : writing);
        } else {
            try (var _ = terminal.progress("writing")) {
                Matrices.write(x, out, writing);
            }
        }
        return ExitStatus.DONE;
    }

    private DdMatrix read(Grid grid, String role, Path path, Terminal terminal) {
        DdMatrix a;
        try (var _ = terminal.progress("reading " + role)) {
            a = Matrices.read(grid, path, reading.options().withMixedFormats());
        }
        if (a.getNumElements() == 0) {
            throw new TesseraException(path + " holds no numbers: " + role + " is " + shape(a) + ".");
        }
        if (a.hasUncountable()) {
            Position first = a.isFinite().whichMin().orElseThrow();
            throw new TesseraException("Solving needs finite numbers, but the entry in row " + (first.row() + 1)
                    + ", column " + (first.col() + 1) + " of " + path + " is "
                    + (Double.isNaN(a.get(first.row(), first.col())) ? "missing." : "infinite."));
        }
        return a;
    }

    private DdMatrix solve(DdMatrix a, DdMatrix b, Terminal terminal) {
        Optional<Solution> solution = minimumNorm ? Optional.empty() : Optional.of(a.solveWithBounds(b));
        DdMatrix x = solution.map(Solution::x).orElseGet(() -> a.solveMinimumNorm(b));
        if (minimumNorm || a.getNumRows() != a.getNumCols()) {
            terminal.note(String.format(
                    Locale.ROOT,
                    "A is %s, and X is the %s; A X - B has the norm %.6g.",
                    shape(a),
                    minimumNorm || a.getNumRows() < a.getNumCols()
                            ? "solution of least norm"
                            : "least squares solution",
                    a.mult(x).minus(b).normF()));
        }
        solution.filter(SolveCommand::isInDoubt).map(SolveCommand::digits).ifPresent(terminal::note);
        return x;
    }

    /** A solution that called for no refinement has lost no more digits than any of its size does. */
    private static boolean isInDoubt(Solution solution) {
        return solution.refinementSteps() > 0
                && (solution.condition() >= HALF_THE_DIGITS || solution.errorBound() * HALF_THE_DIGITS >= 1);
    }

    /** Tells the error of the arithmetic from that which rounding has put into the data. */
    private static String digits(Solution solution) {
        long right = (long) Math.floor(-Math.log10(solution.errorBound()));
        String arithmetic = right > 0
                ? "Each entry of X is right to at least " + right + (right == 1 ? " digit" : " digits")
                        + " for A and B exactly as given."
                : "Some entries of X may have no right digit, even for A and B exactly as given.";
        if (solution.condition() < HALF_THE_DIGITS) {
            return arithmetic;
        }
        long decided = Math.round(Math.log10(solution.condition()));
        return arithmetic
                + (Double.isFinite(solution.condition())
                        ? String.format(
                                Locale.ROOT,
                                " The most sensitive has a condition number of about %.1e,",
                                solution.condition())
                        : " The most sensitive has no finite condition number,")
                + " so the last digits of the data decide "
                + (decided >= 16 ? "it entirely." : decided + " of its 16 digits.");
    }

    private static String shape(DdMatrix a) {
        return a.getNumRows() + " x " + a.getNumCols();
    }
}
