package tessera.launch.frame;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;

/**
 * A command whose body runs on every rank. Embedded ranks share one instance, so the body must not write its fields.
 * Whatever the body throws ends the job with status 1, and a {@link TesseraException} is shown as its message alone.
 */
public abstract class RankCommand extends Subcommand {
    /** The command's work on one rank. The highest status that any rank returns is the command's. */
    protected abstract ExitStatus run(Communicator world, Terminal terminal) throws IOException, InterruptedException;

    @Override
    protected final ExitStatus execute(Ranks ranks) {
        System.setProperty("tessera.brief", Boolean.toString(!common.verbose));
        return ranks.run(world -> {
            ExitStatus status = runAndExplain(world);
            if (world.rank() == 0 && System.out.checkError() && !outputIsPipe()) {
                throw new TesseraException("Cannot write the results to standard output. Is the disk full?");
            }
            return status;
        });
    }

    private ExitStatus runAndExplain(Communicator world) {
        try (var terminal = new Terminal(world.rank())) {
            return run(world, terminal);
        } catch (TesseraException e) {
            throw e;
        } catch (IOException | UncheckedIOException e) {
            throw new TesseraException("Input or output failed: " + e.getMessage(), e);
        } catch (InterruptedException | RuntimeException e) {
            throw new TesseraException(
                    "Tessera met a fault of its own (" + e + "). Run again with --verbose, and please report it.", e);
        }
    }

    /** A reader that has seen enough, such as {@code head}, closes its pipe; that is no failure. */
    private static boolean outputIsPipe() {
        int typeBits = 0xF000;
        int fifo = 0x1000;
        try {
            return ((int) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & typeBits) == fifo;
        } catch (IOException e) {
            return false;
        }
    }
}
