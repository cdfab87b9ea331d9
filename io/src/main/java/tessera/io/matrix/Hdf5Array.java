package tessera.io.matrix;

import io.jhdf.api.Dataset;
import java.io.IOException;
import java.nio.ByteBuffer;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Scalar;

/** A data set of numbers with two dimensions. */
record Hdf5Array(Hdf5File file, Hdf5Slabs slabs, Hdf5Numbers numbers) implements StoredArray {
    static Hdf5Array of(Hdf5File file, Dataset dataset) throws IOException {
        var slabs = new Hdf5Slabs(file.bytes(), dataset);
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
    public Grain grain() {
        return slabs.grain;
    }

    @Override
    public ByteBuffer read(long line, int lines, long offset, int length) throws IOException {
        return slabs.read(line, lines, offset, length).order(numbers.order);
    }

    @Override
    public void unpack(double[] values, int from, int to) {
        numbers.unpack(values, from, to);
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
