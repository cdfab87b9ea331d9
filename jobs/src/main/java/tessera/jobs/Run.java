package tessera.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tessera.comm.TesseraException;

/** One start of the command of {@code apply}. What it prints goes to a file, and its standard error to ours. */
final class Run {
    private static final int LONGEST_CAUSE = 200;
    private static final Duration LAST_WORDS = Duration.ofSeconds(1);

    private final Children children;
    private final Path output;
    private final Process process;
    private final Thread listener;
    private volatile String lastLine = "";

    /** @param heard whether to pass on the command's standard error */
    Run(List<String> command, Children children, boolean heard) {
        this.children = children;
        output = children.newFile();
        var builder = new ProcessBuilder(command).redirectOutput(output.toFile());
        // The ranks fill the cores already, and a thread count must not change a result's last digits.
        List.of("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
                .forEach(name -> builder.environment().putIfAbsent(name, "1"));
        try {
            process = children.start(builder);
        } catch (IOException e) {
            throw new TesseraException(
                    "Cannot start '" + command.getFirst()
                            + "'. Is it a program on every node? For shell syntax, use: -- sh -c '...'",
                    e);
        }
        listener = Thread.ofPlatform().daemon().start(() -> listen(heard));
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

    /** Waits for the end, and returns why the command failed if it did. */
    Optional<String> failure() throws IOException, InterruptedException {
        int status = children.await(process);
        var _ = listener.join(LAST_WORDS); // a child of the command may hold the pipe open
        if (status == 0) {
            return Optional.empty();
        }
        String words = lastLine.isEmpty() ? onlyLinePrinted() : lastLine;
        return Optional.of(
                "the command ended with status " + status + (words.isEmpty() ? "" : " after saying: " + words));
    }

    /** Some programs, such as Rscript without its script, give their reason on standard output. */
    private String onlyLinePrinted() throws IOException {
        try (InputStream in = Files.newInputStream(output)) {
            String start = new String(in.readNBytes(LONGEST_CAUSE + 1), UTF_8).strip();
            return start.length() < LONGEST_CAUSE && start.lines().count() == 1 && start.contains(" ") ? start : "";
        }
    }

    private void listen(boolean heard) {
        try (BufferedReader lines = process.errorReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (heard) {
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
