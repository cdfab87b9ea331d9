package tessera.launch.command;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.dmat.DdMatrix;
import tessera.dmat.Lu;
import tessera.dmat.Position;
import tessera.dmat.SingularMatrixException;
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

    /** From this condition number on, half the digits of a solution are in doubt. */
    private static final double ILL_CONDITIONED = 1e8;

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
        } catch (SingularMatrixException e) {
            // The sentences after the first name the ways out for a Java program.
            String cause = String.valueOf(e.getMessage()).split("(?<=\\.) ", 2)[0];
            throw new TesseraException(minimumNorm ? cause : cause + " --minimum-norm gives the shortest one.", e);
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
        if (!minimumNorm && a.getNumRows() == a.getNumCols()) {
            Lu lu = a.lu();
            DdMatrix x = lu.solve(b);
            double condition = 1 / lu.rcondScaled();
            if (condition >= ILL_CONDITIONED) {
                terminal.note(String.format(
                        Locale.ROOT,
                        "A's condition number is about %.1e, so X may have lost up to %d of its 16 digits.",
                        condition,
                        Math.min(16, Math.round(Math.log10(condition)))));
            }
            return x;
        }
        DdMatrix x = minimumNorm ? a.solveMinimumNorm(b) : a.solve(b);
        terminal.note(String.format(
                Locale.ROOT,
                "A is %s, and X is the %s; A X - B has the norm %.6g.",
                shape(a),
                minimumNorm || a.getNumRows() < a.getNumCols() ? "solution of least norm" : "least squares solution",
                a.mult(x).minus(b).normF()));
        return x;
    }

    private static String shape(DdMatrix a) {
        return a.getNumRows() + " x " + a.getNumCols();
    }
}
