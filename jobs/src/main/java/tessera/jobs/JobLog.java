package tessera.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tessera.comm.TesseraException;
import tessera.io.Tables;
import tessera.io.file.FileFailure;
import tessera.jobs.shell.ByteStrings;

/** A job log in GNU Parallel's format: a header, then a line of tab-separated fields for each job that has ended. */
final class JobLog implements AutoCloseable {
    /** @param command as a {@linkplain ByteStrings byte string} */
    record Entry(long job, boolean succeeded, String command) {}

    private static final String HEADER = "Seq\tHost\tStarttime\tJobRuntime\tSend\tReceive\tExitval\tSignal\tCommand\n";
    private static final Pattern LINE =
            Pattern.compile("([0-9]{1,18})(?:\t[^\t]*){5}\t(-?[0-9]+)\t([0-9]+)\t(.*)", Pattern.DOTALL);
    private static final Pattern START_OF_LINE = Pattern.compile("[0-9]*(\t.*)?", Pattern.DOTALL);
    private static final String LOCAL_HOST = ":";
    private static final int SIGNALLED = 128;
    private static final int SIGTERM = 15;

    private final Path file;
    private final OutputStream out;
    private final boolean ownsStream;

    /** Opens a file, or for the name {@code -} uses the jobs' own output. */
    JobLog(Path file, boolean append, PrintStream standardOutput) {
        this.file = file;
        ownsStream = !file.toString().equals(Tables.STANDARD_STREAM);
        try {
            boolean continues = append && ownsStream && Files.isRegularFile(file) && endLastLine(file) > 0;
            out = !ownsStream
                    ? standardOutput
                    : append ? Files.newOutputStream(file, CREATE, APPEND) : Files.newOutputStream(file);
            if (!continues) {
                write(HEADER);
            }
        } catch (IOException e) {
            throw FileFailure.writing(file, e);
        }
    }

    /** The entries of a log, or none if there is no such file. A last line that a crash has cut short is left out. */
    static List<Entry> read(Path file) {
        var entries = new ArrayList<Entry>();
        List<String> lines = List.of(content(file).split("\n", -1));
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            Matcher fields = LINE.matcher(line);
            if (fields.matches()) {
                boolean succeeded =
                        fields.group(2).equals("0") && fields.group(3).equals("0");
                entries.add(new Entry(
                        Long.parseLong(fields.group(1)),
                        succeeded,
                        fields.group(4).replace('\0', '\n')));
            } else if (!line.isBlank() && !line.startsWith("Seq\t") && !(at == lines.size() - 1 && isTorn(line, at))) {
                throw new TesseraException("Line " + (at + 1) + " of " + file
                        + " is not a line of a job log, so the run cannot resume from that file.");
            }
        }
        return entries;
    }

    private static String content(Path file) {
        try {
            return Files.isRegularFile(file) ? Files.readString(file, ISO_8859_1) : "";
        } catch (IOException e) {
            throw FileFailure.reading(file, e);
        }
    }

    private static boolean isTorn(String lastLine, int offset) {
        return offset == 0
                ? HEADER.startsWith(lastLine)
                : START_OF_LINE.matcher(lastLine).matches()
                        && !LINE.matcher(lastLine).matches();
    }

    /** Removes a torn last line, on which GNU Parallel would fail, or else ends it. Returns the file's size. */
    private static long endLastLine(Path file) throws IOException {
        String content = content(file);
        int start = content.lastIndexOf('\n') + 1;
        if (isTorn(content.substring(start), start)) {
            try (FileChannel channel = FileChannel.open(file, WRITE)) {
                channel.truncate(start);
            }
        } else {
            Files.writeString(file, "\n", APPEND);
        }
        return Files.size(file);
    }

    /** Writes a job's line at once, so that it survives the death of this process. */
    void record(long job, boolean ranHere, JobExit exit, long outputBytes, String command) {
        String statusAndSignal = switch (exit.kind()) {
            case EXITED -> exit.status() + "\t0";
            case SIGNALLED -> "0\t" + (exit.status() - SIGNALLED);
            case TIMED_OUT -> "-1\t" + SIGTERM;
            case REFUSED, LOST, NO_ROOM -> "-1\t0";
        };
        try {
            write(String.format(
                    Locale.ROOT,
                    "%d\t%s\t%.3f\t%10.3f\t0\t%d\t%s\t%s\n",
                    job,
                    ranHere || exit.host().isEmpty() ? LOCAL_HOST : exit.host(),
                    (double) exit.start() / 1000,
                    (double) exit.millis() / 1000,
                    outputBytes,
                    statusAndSignal,
                    command.replace('\n', '\0')));
        } catch (IOException e) {
            throw FileFailure.writing(file, e);
        }
    }

    private void write(String line) throws IOException {
        out.write(ByteStrings.bytes(line));
        out.flush();
    }

    @Override
    public void close() {
        try {
            if (ownsStream) {
                out.close();
            }
        } catch (IOException e) {
            throw FileFailure.writing(file, e);
        }
    }
}
