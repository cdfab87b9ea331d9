package tessera.launch.frame;

import java.io.IOException;
import java.io.UncheckedIOException;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;

/**
 * A command whose body runs on every rank. Embedded ranks share one instance, so the body must not write its fields.
 * Whatever the body throws ends the job with status 1, and a {@link TesseraException} is shown as its message alone.
 */
public abstract class RankCommand extends Subcommand {
    /** The command's work on one rank. The highest status that any rank returns is the command's. */
    protected abstract ExitStatus run(Communicator world, Terminal terminal) throws IOException, InterruptedException;

    /** Whether the body computes with matrices, so that the BLAS is worth loading ahead. */
    protected boolean usesBlas() {
        return false;
    }

    @Override
    protected final ExitStatus execute(Ranks ranks) {
        return ranks.run(this::runAndExplain);
    }

    private ExitStatus runAndExplain(Communicator world) {
        try (var terminal = new Terminal(world.rank());
                var _ = usesBlas() ? BlasLoader.start(world) : null) {
            if (common.ranks != null && common.ranks != world.size()) {
                terminal.note(
                        "-n " + common.ranks + " has no effect: the launcher started " + world.size() + " ranks.");
            }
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
}
