package tessera.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** Any program, run as a process. It starts in the checkout, with empty standard input. */
public final class Command {
    private static final Duration LIMIT = Duration.ofMinutes(3);

    private final ProcessBuilder builder = new ProcessBuilder().directory(Cli.ROOT.toFile());
    private String input = "";
    private boolean typed;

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

    /** Open MPI's own launcher, kept to this host, with the checkout's Tessera as its program. */
    public static Command underMpirun(int ranks) {
        require("mpirun.openmpi");
        return of("mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--quiet", "-np", ranks)
                .with("--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo", Cli.TESSERA);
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

    /** Leaves standard input open, for {@link Running#type}. */
    public Command typed() {
        typed = true;
        return this;
    }

    /** Runs a shell script on a terminal of its own, whose screen is standard output. */
    public static Command onTerminal(String script) {
        require("script");
        return of("script", "-qec", "stty rows 50 cols 200; " + script, "/dev/null")
                .env("SHELL", "/bin/sh")
                .env("TERM", "xterm");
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
            Process process = builder.redirectInput(typed ? Redirect.PIPE : Redirect.from(in.toFile()))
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
            return awaitOutput(text, 0);
        }

        /** Types, waits until what is printed from then on holds each answer in turn, and returns it. */
        public String type(String keys, String... answers) throws IOException, InterruptedException {
            int start = Files.readString(out).length();
            process.outputWriter(UTF_8).append(keys).flush();
            int seen = start;
            for (String answer : answers) {
                seen = awaitOutput(answer, seen).indexOf(answer, seen) + answer.length();
            }
            return Files.readString(out).substring(start);
        }

        private String awaitOutput(String text, int from) throws IOException, InterruptedException {
            long deadline = System.nanoTime() + LIMIT.toNanos();
            for (boolean ended = false; Files.readString(out).indexOf(text, from) < 0; ) {
                if (ended || System.nanoTime() - deadline > 0) {
                    return fail("No '" + text + "' in: " + Files.readString(out) + Files.readString(err));
                }
                ended = process.waitFor(Duration.ofMillis(20));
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
