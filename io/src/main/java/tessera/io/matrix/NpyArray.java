package tessera.io.matrix;

import java.io.IOException;
import java.nio.ByteBuffer;
import tessera.io.Input;
import tessera.io.binary.Scalar;
import tessera.io.file.FileBytes;

/** The array in an open {@code .npy} file. */
record NpyArray(FileBytes file, NpyHeader header) implements StoredArray {
    static NpyArray open(Input input) throws IOException {
        return FileBytes.open(input.path(), input.size(), file -> new NpyArray(file, NpyHeader.read(file)));
    }

    @Override
    public long rows() {
        return header.rows();
    }

    @Override
    public long cols() {
        return header.cols();
    }

    @Override
    public boolean byRows() {
        return header.byRows();
    }

    @Override
    public Scalar type() {
        return header.type();
    }

    @Override
    public Slab read(long line, int lines, long offset, int length) throws IOException {
        long first = line * (byRows() ? cols() : rows()) + offset;
        ByteBuffer bytes = file.read(header.start() + first * type().bytes(), lines * length * type().bytes())
                .order(header.order());
        return new Slab(bytes, line, offset, length);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
