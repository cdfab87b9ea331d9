package tessera.io.parquet;

import dev.hardwood.internal.compression.Decompressor;
import dev.hardwood.internal.encoding.RleBitPackingHybridDecoder;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PageType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The usual page of measurements holds doubles and no nulls, plain or as indices into a dictionary. It goes straight into
 * the table, where Hardwood's decoder would make a new array of each page first.
 */
final class DoublePages {
    private final Decompressor decompressor;
    private final int presentLevel;
    private final double[] column;
    private final int[] indices = new int[1 << 10];

    /** @param presentLevel the definition level of a value that is not null */
    DoublePages(Decompressor decompressor, int presentLevel, double[] column) {
        this.decompressor = decompressor;
        this.presentLevel = presentLevel;
        this.column = column;
    }

    /** Copies {@code count} values from the page's value {@code first} on, or returns false if it is no such page. */
    boolean copy(PageHeader header, ByteBuffer page, @Nullable Dictionary dictionary, int first, int count, int at)
            throws IOException {
        if (header.type() != PageType.DATA_PAGE
                || (dictionary == null && header.dataPageHeader().encoding() != Encoding.PLAIN)) {
            return false;
        }
        int rows = header.dataPageHeader().numValues();
        int length = header.uncompressedPageSize();
        byte[] bytes = decompressor.decompress(checkedBody(header, page), length);
        var plain = ByteBuffer.wrap(bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN);
        int start = presentLevel == 0 ? 0 : Integer.BYTES + plain.getInt(0);
        if (dictionary instanceof Dictionary.DoubleDictionary entries) {
            if (presentLevel > 0 && !areAllPresent(header, bytes, start, rows)) {
                return false;
            }
            lookUp(
                    new RleBitPackingHybridDecoder(bytes, start + 1, length - start - 1, plain.get(start)),
                    entries.values(),
                    first,
                    count,
                    at);
            return true;
        }
        if (length - (long) start != (long) Double.BYTES * rows) {
            return false;
        }
        plain.position(start).asDoubleBuffer().get(first, column, at, count);
        return true;
    }

    private boolean areAllPresent(PageHeader header, byte[] bytes, int end, int rows) {
        int width = Integer.SIZE - Integer.numberOfLeadingZeros(presentLevel);
        return header.dataPageHeader().definitionLevelEncoding() == Encoding.RLE
                && new RleBitPackingHybridDecoder(bytes, Integer.BYTES, end - Integer.BYTES, width)
                        .isSingleRleRunOf(presentLevel, rows);
    }

    private void lookUp(RleBitPackingHybridDecoder decoder, double[] entries, int first, int count, int at) {
        for (int row = 0, step; row < first + count; row += step) {
            step = Math.min(indices.length, first + count - row);
            decoder.readInts(indices, 0, step);
            for (int k = Math.max(0, first - row), shift = at + row - first; k < step; k++) {
                column[shift + k] = entries[indices[k]];
            }
        }
    }

    private static ByteBuffer checkedBody(PageHeader header, ByteBuffer page) throws IOException {
        ByteBuffer body = page.slice(page.limit() - header.compressedPageSize(), header.compressedPageSize());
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
