package tessera.jobs;

import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import tessera.comm.farm.ProgressListener;

/** The values behind an {@link Each}, whose methods document them. They change only in a fresh copy. */
final class EachSettings implements Cloneable {
    String command = "";
    List<ItemSource> sources = List.of(ItemSource.standardInput());
    boolean recycles;
    char delimiter = '\n';
    Optional<Pattern> separator = Optional.empty();
    boolean hasHeader;
    OptionalInt itemsPerJob = OptionalInt.empty();

    Slots slots = Slots.DEFAULT;
    Halt halt = Halt.NEVER;
    int attempts = 1;
    Optional<Duration> timeout = Optional.empty();
    double timeoutInMedians;
    Duration delay = Duration.ZERO;
    boolean adaptsDelay;

    boolean keepsOrder;
    boolean tags;
    boolean dryRun;
    Optional<String> results = Optional.empty();
    Optional<Path> log = Optional.empty();
    boolean appendsToLog;
    Each.Resume resume = Each.Resume.NONE;

    Optional<PrintStream> out = Optional.empty();
    Optional<PrintStream> err = Optional.empty();
    Optional<ProgressListener> progress = Optional.empty();
    boolean reportsFailures = true;

    PrintStream out() {
        return out.orElse(System.out);
    }

    PrintStream err() {
        return err.orElse(System.err);
    }

    /** Whether all items are read at once, to be counted. */
    boolean needsTotal() {
        return halt.needsTotal() || progress.isPresent();
    }

    @Override
    public EachSettings clone() {
        try {
            return (EachSettings) super.clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
