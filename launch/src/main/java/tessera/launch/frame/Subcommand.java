package tessera.launch.frame;

import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/**
 * A command of {@code tessera}, with the options that all of them take. Most extend {@link RankCommand}; one that
 * extends this class starts its ranks itself. Under an outside launcher, each process has an instance.
 */
public abstract class Subcommand {
    @Mixin
    final CommonOptions common = new CommonOptions();

    /** Changes how this command's words are parsed. */
    protected void configure(CommandLine parser) {}

    /** Whether rank 0 reads what someone may type, so that a terminal must reach it on any host. */
    protected boolean isInteractive() {
        return false;
    }

    /** Whether it runs the user's Java. Remedies are then worded as Java, and a failed write to standard output throws. */
    protected boolean runsUsersCode() {
        return false;
    }

    /**
     * Runs before any rank starts. A {@link UsageException} or other {@code TesseraException} thrown here is shown once.
     */
    protected void prepare() {}

    protected abstract ExitStatus execute(Ranks ranks);
}
