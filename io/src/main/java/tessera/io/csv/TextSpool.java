package tessera.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.io.Input;
import tessera.io.file.FileBytes;
import tessera.io.file.FileFailure;
import tessera.table.store.ScratchFile;

/**
 * A rank's temporary file, for text that cannot be read in place from any position: standard input, gzip and other
 * encodings. It has no name once it is open, so even a killed rank leaves nothing behind.
 */
final class TextSpool implements AutoCloseable {
    private final Path folder = ScratchFile.folder();
    private @Nullable FileChannel channel;
    private long length;
    private long limit;

    /** Whether a file has to go through a spool. */
    static boolean isNeeded(Input file, Charset encoding) {
        if (file.isStream() || !encoding.equals(UTF_8)) {
            return true;
        }
        try (InputStream in = file.open()) {
            return Gunzip.isGzip(in.readNBytes(2));
        } catch (IOException e) {
            throw FileFailure.reading(file.name(), e);
        }
    }

    /** Adds a file's text, unpacked and in UTF-8. */
    TextSpan add(Input file, Charset encoding) {
        long start = length;
        try (var raw = new PushbackInputStream(file.open(), 2)) {
            byte[] magic = raw.readNBytes(2);
            raw.unread(magic);
            try (InputStream in = Gunzip.isGzip(magic) ? new Gunzip(raw) : raw) {
                if (encoding.equals(UTF_8)) {
                    in.transferTo(appender());
                } else {
                    var out = new OutputStreamWriter(appender(), UTF_8);
                    new InputStreamReader(in, encoding.newDecoder()).transferTo(out);
                    out.flush();
                }
            }
            return since(start, file.name());
        } catch (CharacterCodingException e) {
            throw new TesseraException(
                    FileFailure.subject(file.name()) + " is not " + encoding
                            + " text, which was given as its encoding.",
                    e);
        } catch (IOException e) {
            throw FileFailure.reading(file.name(), e);
        }
    }

    long length() {
        return length;
    }

    /** What was added since the spool had the given length. */
    TextSpan since(long start, String name) throws IOException {
        return new TextSpan(name, new FileBytes(channel(), false), start, length);
    }

    /** Adds whatever is written to it, and stops an endless input early. */
    OutputStream appender() {
        return new OutputStream() {
            private long lineLength;

            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int count) throws IOException {
                int tail = 0;
                while (tail < count
                        && bytes[offset + count - 1 - tail] != '\n'
                        && bytes[offset + count - 1 - tail] != '\r') {
                    tail++;
                }
                lineLength = tail < count ? tail : lineLength + count;
                if (lineLength > RecordCursor.MAX_RECORD_BYTES) {
                    throw new IOException("it has a line that is " + RecordCursor.TOO_LONG);
                }
                append(ByteBuffer.wrap(bytes, offset, count));
            }
        };
    }

    private void append(ByteBuffer bytes) throws IOException {
        FileChannel file = channel();
        if (length + bytes.remaining() > limit) {
            throw new IOException("its text would take more than half of the free space in " + folder
                    + ". Save it as a plain UTF-8 file, or name a larger temporary folder");
        }
        while (bytes.hasRemaining()) {
            length += file.write(bytes, length);
        }
    }

    private FileChannel channel() throws IOException {
        if (channel == null) {
            try {
                channel = ScratchFile.open();
            } catch (IOException e) {
                throw new IOException("no temporary file can be made in " + folder, e);
            }
            limit = folder.toFile().getUsableSpace() / 2;
        }
        return channel;
    }

    @Override
    public void close() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }
}
