package tessera.bench.harness;

import java.io.IOException;
import java.nio.file.Path;

/** A measurement that prints its own tables. It throws if any result that it times is wrong. */
@FunctionalInterface
public interface Benchmark {
    /** Runs with a folder for generated data, which is kept until {@code ./build clean}. */
    void run(Path data) throws IOException;
}
