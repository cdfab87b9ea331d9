package tessera.io.parquet;

import dev.hardwood.metadata.Encoding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import tessera.io.parquet.Hardwood.RunDecoder;

/**
 * The usual page of measurements holds doubles and no nulls, plain or as indices into a dictionary. It goes straight into
 * the table, where Hardwood's decoder would make a new array of each page first.
 */
final class DoublePages {
    private final Hardwood.ChunkDecoder decoder;
    private final int presentLevel;
    private final double[] column;
    private final int[] indices = new int[1 << 10];

    /** @param presentLevel the definition level of a value that is not null */
    DoublePages(Hardwood.ChunkDecoder decoder, int presentLevel, double[] column) {
        this.decoder = decoder;
        this.presentLevel = presentLevel;
        this.column = column;
    }

    /**
     * Copies {@code count} values from the page's value {@code first} on, or returns false if it is no such page. The
     * decoder must have loaded any dictionary that the page uses.
     */
    boolean copy(PageHeader header, ByteBuffer page, int first, int count, int at) throws IOException {
        if (!(header.content() instanceof PageHeader.DataV1 data)
                || (!data.usesDictionary() && data.encoding() != Encoding.PLAIN)) {
            return false;
        }
        int length = header.plainBytes();
        byte[] bytes = decoder.decompress(checkedBody(header, page), length);
        var plain = ByteBuffer.wrap(bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN);
        int start = presentLevel == 0 ? 0 : Integer.BYTES + plain.getInt(0);
        if (data.usesDictionary()) {
            if (presentLevel > 0 && !areAllPresent(data, bytes, start)) {
                return false;
            }
            lookUp(new RunDecoder(bytes, start + 1, length, plain.get(start)), first, count, at);
            return true;
        }
        if (length - (long) start != (long) Double.BYTES * data.rows()) {
            return false;
        }
        plain.position(start).asDoubleBuffer().get(first, column, at, count);
        return true;
    }

    private boolean areAllPresent(PageHeader.DataV1 data, byte[] bytes, int end) {
        int width = Integer.SIZE - Integer.numberOfLeadingZeros(presentLevel);
        return data.levelEncoding() == Encoding.RLE
                && new RunDecoder(bytes, Integer.BYTES, end, width).isOneRunOf(presentLevel, data.rows());
    }

    private void lookUp(RunDecoder runs, int first, int count, int at) {
        double[] entries = decoder.dictionaryDoubles();
        for (int row = 0, step; row < first + count; row += step) {
            step = Math.min(indices.length, first + count - row);
            runs.read(indices, step);
            for (int k = Math.max(0, first - row), shift = at + row - first; k < step; k++) {
                column[shift + k] = entries[indices[k]];
            }
        }
    }

    private static ByteBuffer checkedBody(PageHeader header, ByteBuffer page) throws IOException {
        ByteBuffer body = page.slice(page.limit() - header.storedBytes(), header.storedBytes());
        if (header.crc() != null) {
            var crc = new CRC32();
            crc.update(body.duplicate());
            if (header.crc() != (int) crc.getValue()) {
                throw new IOException("a page's checksum is wrong");
            }
        }
        return body;
    }
}
