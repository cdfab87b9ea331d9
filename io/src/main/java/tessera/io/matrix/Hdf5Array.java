package tessera.io.matrix;

import io.jhdf.api.Dataset;
import java.io.IOException;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Scalar;

/** A data set of numbers with two dimensions. */
record Hdf5Array(Hdf5File file, Hdf5Slabs slabs, Hdf5Numbers numbers) implements StoredArray {
    static Hdf5Array of(Hdf5File file, Dataset dataset) throws IOException {
        var slabs = new Hdf5Slabs(file, dataset);
        return new Hdf5Array(
                file,
                slabs,
                Hdf5Numbers.of(dataset, slabs)
                        .orElseThrow(
                                () -> new Fault(dataset.getPath() + " does not hold real numbers of a usual type")));
    }

    @Override
    public long rows() {
        return slabs.rows;
    }

    @Override
    public long cols() {
        return slabs.cols;
    }

    @Override
    public boolean byRows() {
        return true;
    }

    @Override
    public Scalar type() {
        return numbers.type;
    }

    @Override
    public ChunkShape chunkShape() {
        return slabs.chunkShape;
    }

    @Override
    public Slab read(long line, int lines, long offset, int length) throws IOException {
        return new Slab(slabs.read(line, lines, offset, length).order(numbers.order), line, offset, length);
    }

    @Override
    public void unpack(Slab slab, int first, int step, double[] values, int at, int count) {
        numbers.unpack(slab.bytes(), first, step, values, at, count);
        boolean isShort = slabs.storedRows < slabs.rows || slabs.storedCols < slabs.cols;
        for (int k = 0; isShort && k < count; k++) {
            int entry = first + k * step;
            if (slab.line() + entry / slab.length() >= slabs.storedRows
                    || slab.offset() + entry % slab.length() >= slabs.storedCols) {
                values[at + k] = Double.NaN;
            }
        }
    }

    @Override
    public Kind kind() {
        return numbers.kind();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
