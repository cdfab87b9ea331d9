package tessera.launch;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** Any program, run as a process. It starts in the checkout, with empty standard input. */
public final class Command {
    private static final Duration LIMIT = Duration.ofMinutes(3);

    private final ProcessBuilder builder = new ProcessBuilder().directory(Cli.ROOT.toFile());
    private String input = "";

    private Command() {}

    public static Command of(Object... words) {
        return new Command().with(words);
    }

    /** Skips the test unless the program is on PATH; in CI, fails it. */
    public static void require(String program) {
        if (Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .noneMatch(folder -> Files.isExecutable(Path.of(folder, program)))) {
            if (Boolean.parseBoolean(System.getenv("CI"))) {
                fail(program + " is not installed");
            }
            abort(program + " is not installed");
        }
    }

    public Command with(Object... words) {
        Stream.of(words).map(String::valueOf).forEach(builder.command()::add);
        return this;
    }

    public Command in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    public Command env(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    public Command input(String text) {
        input = text;
        return this;
    }

    public Outcome run() {
        try (Running running = start()) {
            return running.await(LIMIT);
        }
    }

    public Running start() {
        try {
            Path in = Files.writeString(Files.createTempFile("tessera", ".in"), input);
            Path out = Files.createTempFile("tessera", ".out");
            Path err = Files.createTempFile("tessera", ".err");
            Process process = builder.redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            Files.delete(in);
            return new Running(process, out, err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A process under way. Closing it kills what is left of it. */
    public record Running(Process process, Path out, Path err) implements AutoCloseable {
        /** Waits until standard output holds the text, and returns all of it. */
        public String awaitOutput(String text) throws IOException, InterruptedException {
            long deadline = System.nanoTime() + LIMIT.toNanos();
            while (!Files.readString(out).contains(text)) {
                if (process.waitFor(Duration.ofMillis(50)) || System.nanoTime() - deadline > 0) {
                    return fail("No '" + text + "' in: " + Files.readString(out) + Files.readString(err));
                }
            }
            return Files.readString(out);
        }

        /** Waits for the end, and fails the test if it does not come in time. */
        public Outcome await(Duration limit) {
            try {
                if (!process.waitFor(limit)) {
                    fail("Still running after " + limit + ": " + Files.readString(out) + Files.readString(err));
                }
                return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
            } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public void close() {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            out.toFile().delete();
            err.toFile().delete();
        }
    }
}
