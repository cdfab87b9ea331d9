package tessera.io.ipc;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.arrow.flatbuf.CompressionType;
import tessera.io.binary.FileKind;
import tessera.io.binary.Limits;

/** The ways in which Arrow compresses a buffer. */
enum BufferCodec {
    LZ4(CompressionType.LZ4_FRAME, 255),
    ZSTD(CompressionType.ZSTD, Limits.MAX_GROWTH);

    final byte id;

    /** No input grows by more than this factor, so a length that claims more is refused before it is allocated. */
    private final int greatestRatio;

    BufferCodec(byte id, int greatestRatio) {
        this.id = id;
        this.greatestRatio = greatestRatio;
    }

    static BufferCodec of(byte id) throws IOException {
        return switch (id) {
            case CompressionType.LZ4_FRAME -> LZ4;
            case CompressionType.ZSTD -> ZSTD;
            default -> throw new IOException("its compression is unknown");
        };
    }

    /** Room that the buffers of one file are decompressed in, one after another. */
    static final class Scratch {
        private byte[] packed = {};
        private byte[] plain = {};
    }

    /** The result is valid until the scratch space is used again. */
    ByteBuffer decompress(ByteBuffer stored, int length, Scratch room) throws IOException {
        int size = stored.remaining();
        if (length > (long) size * greatestRatio) {
            throw new IOException("a buffer claims an impossible size");
        }
        room.packed = room.packed.length >= size ? room.packed : new byte[size];
        room.plain = room.plain.length >= length ? room.plain : new byte[length];
        stored.get(room.packed, 0, size);
        long count = this == LZ4
                ? new Lz4Frames(room.packed, size, room.plain).decode(length)
                : Zstd.decompressByteArray(room.plain, 0, length, room.packed, 0, size);
        if (count != length) {
            throw new IOException("a buffer is not as long as it claims");
        }
        return ByteBuffer.wrap(room.plain, 0, length);
    }

    byte[] compress(byte[] plain) throws IOException {
        if (this == ZSTD) {
            try {
                return Zstd.compress(plain, 1);
            } catch (LinkageError e) {
                throw FileKind.noCodec(e);
            }
        }
        var packed = new ByteArrayOutputStream();
        try (var frame = new LZ4FrameOutputStream(
                packed,
                LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB,
                -1,
                LZ4Factory.safeInstance().fastCompressor(),
                XXHashFactory.safeInstance().hash32(),
                LZ4FrameOutputStream.FLG.Bits.BLOCK_INDEPENDENCE)) {
            frame.write(plain);
        }
        return packed.toByteArray();
    }
}
