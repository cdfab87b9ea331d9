package tessera.io.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import tessera.io.Input;
import tessera.io.binary.FileKind.Fault;
import tessera.io.file.FileBytes;

/** A Matrix Market file read from its start: the header always, and the entries too if it cannot be read by range. */
final class MarketText implements Closeable {
    /** The format itself allows 1,024 characters. */
    static final int MAX_LINE_BYTES = 1 << 16;

    /** The limit on blank lines and comments in a row. A small gzip file could otherwise unpack to gigabytes of them. */
    static final long MAX_COMMENT_BYTES = 64 << 20;

    /** Whole lines in {@code bytes[from, to)}. */
    @SuppressWarnings("ArrayRecordComponent") // A window on a buffer, never compared.
    record Chunk(byte[] bytes, int from, int to) {
        static final Chunk EMPTY = new Chunk(new byte[0], 0, 0);

        MarketTokenizer lines(long first) {
            return new MarketTokenizer(bytes, from, to, first);
        }
    }

    private final InputStream in;
    private long position;
    private long lines;

    MarketText(Input file) throws IOException {
        InputStream raw = file.open();
        try {
            in = new BufferedInputStream(isGzip(file) ? new GZIPInputStream(raw, MAX_LINE_BYTES) : raw);
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    static boolean isGzip(Input file) {
        return file.name().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    /** The banner, the size line, that line's number, and the position after it. */
    List<String> header() throws IOException {
        String banner = nextLine();
        while (banner.isEmpty()) {
            banner = nextLine();
        }
        MarketHeader.checkBanner(banner);
        String sizes = nextLine();
        while (sizes.isEmpty() || sizes.startsWith("%")) {
            sizes = nextLine();
        }
        return List.of(banner, sizes, Long.toString(lines), Long.toString(position));
    }

    /** The next {@code length} bytes and the rest of their last line. Empty at the end. */
    Chunk next(int length) throws IOException {
        var text = new ByteArrayOutputStream();
        text.write(in.readNBytes(length));
        finishLine(text);
        return new Chunk(text.toByteArray(), 0, text.size());
    }

    /** The lines that start in {@code [from, from + length)} of a file, which is after its first byte. */
    static Chunk range(FileBytes file, long from, int length) throws IOException {
        if (from >= file.size()) {
            return Chunk.EMPTY;
        }
        // One byte earlier shows whether a line starts at the first.
        int end = (int) Math.min(file.size() - from + 1, length + 2L + MAX_LINE_BYTES);
        byte[] bytes = file.copy(from - 1, end);
        int last = afterLineEnd(bytes, Math.min(length, end - 1), end);
        if (last == end && from - 1 + end < file.size()) {
            throw tooLong();
        }
        return new Chunk(bytes, afterLineEnd(bytes, 0, end), last);
    }

    private static int afterLineEnd(byte[] bytes, int from, int end) {
        int at = from;
        while (at < end - 1 && !MarketTokenizer.endsLine(bytes, at, end)) {
            at++;
        }
        return at + 1;
    }

    private String nextLine() throws IOException {
        var line = new ByteArrayOutputStream();
        finishLine(line);
        if (line.size() == 0) {
            throw new Fault(position == 0 ? "it is empty" : "it ends before the line that gives its size");
        }
        lines++;
        position += line.size();
        if (position > MAX_COMMENT_BYTES) {
            throw tooManyComments();
        }
        return line.toString(UTF_8).replace("\uFEFF", "").replace('\u00A0', ' ').strip();
    }

    private void finishLine(ByteArrayOutputStream text) throws IOException {
        for (int length = 0, next = in.read(); next >= 0; next = in.read()) {
            text.write(next);
            if (next == '\n' || (next == '\r' && peek() != '\n')) {
                return;
            }
            if (++length > MAX_LINE_BYTES) {
                throw tooLong();
            }
        }
    }

    private int peek() throws IOException {
        in.mark(1);
        int next = in.read();
        in.reset();
        return next;
    }

    private static Fault tooLong() {
        return new Fault("it has a line longer than the limit of " + (MAX_LINE_BYTES >> 10) + " KiB");
    }

    static Fault tooManyComments() {
        return new Fault("it has more than " + (MAX_COMMENT_BYTES >> 20) + " MiB of comments and empty lines in a row");
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
