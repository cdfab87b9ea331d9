package tessera.jobs;

import java.io.IOException;
import java.io.OutputStream;

/** Puts a tag before each line. A lone carriage return starts a line too, as it does on a terminal. */
final class TaggingStream extends OutputStream {
    private final OutputStream out;
    private final byte[] tag;
    private int last = '\n';

    TaggingStream(OutputStream out, byte[] tag) {
        this.out = out;
        this.tag = tag;
    }

    @Override
    public void write(int octet) throws IOException {
        write(new byte[] {(byte) octet}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        int written = offset;
        for (int at = offset; at < offset + length; last = bytes[at++]) {
            if (last == '\n' || (last == '\r' && bytes[at] != '\n')) {
                out.write(bytes, written, at - written);
                out.write(tag);
                written = at;
            }
        }
        out.write(bytes, written, offset + length - written);
    }
}
