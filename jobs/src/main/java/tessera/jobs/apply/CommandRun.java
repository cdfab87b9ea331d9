package tessera.jobs.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.jobs.process.ChildProcesses;
import tessera.jobs.process.ScratchFolder;

/**
 * One start of the command. Its standard error goes to ours. Its output comes through a pipe and we write it to a scratch
 * file, because programs such as R ignore a failed write. A cat stands in that pipe: Java closes a child's pipes when the
 * child ends, which would cut off what a process in its background has yet to print.
 */
final class CommandRun {
    private static final int LONGEST_CAUSE = 200;

    /** How long a pipe may stay open after the command has ended, before a background process is taken to hold it. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final ChildProcesses children;
    private final Path output;
    private final Process process;
    private final Process relay;
    private final Thread copier;
    private final Thread listener;
    private volatile String lastLine = "";
    private volatile @Nullable IOException scratchFailure;

    /** @param showsErrors whether to pass on the command's standard error */
    CommandRun(List<String> command, ChildProcesses children, boolean showsErrors) {
        this.children = children;
        output = children.scratch().newFile();
        var builder = new ProcessBuilder(command);
        // The ranks fill the cores already, and a thread count must not change a result's last digits.
        List.of("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
                .forEach(name -> builder.environment().putIfAbsent(name, "1"));
        try {
            List<Process> pipeline = children.start(builder, new ProcessBuilder("cat").redirectError(Redirect.DISCARD));
            process = pipeline.getFirst();
            relay = pipeline.getLast();
        } catch (IOException e) {
            throw new TesseraException(
                    "Cannot start '" + command.getFirst()
                            + "'. Is it a program on every node? For shell syntax, run: sh -c '...'",
                    e);
        }
        copier = Thread.ofPlatform().daemon().start(this::copy);
        listener = Thread.ofPlatform().daemon().start(() -> listen(showsErrors));
    }

    private void copy() {
        try (OutputStream file = Files.newOutputStream(output)) {
            relay.getInputStream().transferTo(file);
        } catch (IOException e) {
            scratchFailure = e;
            children.terminate(process, "");
            relay.destroy();
        }
    }

    /** The command's standard input, which the caller closes. */
    OutputStream input() {
        return new BufferedOutputStream(new ChildInput(process.getOutputStream()), 1 << 16);
    }

    Path output() {
        return output;
    }

    /** Whether the command ends within this time, before it has been given anything. */
    boolean endsWithin(Duration time) throws InterruptedException {
        return process.waitFor(time);
    }

    /** Waits for the end, and returns why the command failed if it did. Throws if its output could not be saved. */
    Optional<String> failure() throws IOException, InterruptedException {
        int status = children.await(process);
        boolean complete = awaitEndOfOutput(status == 0);
        IOException cause = scratchFailure;
        if (cause != null) {
            throw ScratchFolder.failure(cause);
        }
        var _ = listener.join(PATIENCE);
        if (status == 0 && complete) {
            return Optional.empty();
        }
        String words = lastLine.isEmpty() ? onlyLinePrinted() : lastLine;
        Files.delete(output);
        return Optional.of(
                status == 0
                        ? "the process that carried its output was killed"
                        : "the command ended with status " + status
                                + (words.isEmpty() ? "" : " after saying: " + words));
    }

    /** Returns whether the output is whole. As in a shell's pipeline, it ends when the last process has closed it. */
    private boolean awaitEndOfOutput(boolean isWanted) throws InterruptedException {
        if (!copier.join(PATIENCE)) {
            if (!isWanted) {
                relay.toHandle().destroy();
            } else if (!copier.join(PATIENCE)) {
                System.err.println("note: The command has ended. Waiting for a process in its background, which may"
                        + " still print rows. If it prints none, end it, and start it with >/dev/null next time.");
            }
            copier.join();
        }
        return children.await(relay) == 0;
    }

    /** Some programs, such as Rscript without its script, give their reason on standard output. */
    private String onlyLinePrinted() throws IOException {
        try (InputStream in = Files.newInputStream(output)) {
            String start = new String(in.readNBytes(LONGEST_CAUSE + 1), UTF_8).strip();
            return start.length() < LONGEST_CAUSE && start.lines().count() == 1 && start.contains(" ") ? start : "";
        }
    }

    private void listen(boolean showsErrors) {
        try (BufferedReader lines = process.errorReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (showsErrors) {
                    System.err.println(line);
                }
                // R ends every error with these two lines, which say nothing of the cause.
                if (!line.isBlank() && !line.equals("Execution halted") && !line.startsWith("Calls: ")) {
                    lastLine = line.substring(0, Math.min(line.length(), LONGEST_CAUSE))
                            .strip();
                }
            }
        } catch (IOException _) {
            // The process has been ended, and its status says so.
        }
    }

    /** A command may stop reading; its exit status alone says whether it failed. */
    private static final class ChildInput extends OutputStream {
        private final OutputStream pipe;
        private boolean broken;

        ChildInput(OutputStream pipe) {
            this.pipe = pipe;
        }

        @Override
        public void write(int octet) {
            write(new byte[] {(byte) octet}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                if (!broken) {
                    pipe.write(bytes, offset, length);
                }
            } catch (IOException _) {
                broken = true;
            }
        }

        @Override
        public void close() {
            try {
                pipe.close();
            } catch (IOException _) {
                broken = true;
            }
        }
    }
}
