package tessera.io.matrix;

import io.jhdf.api.Dataset;
import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.StringData;
import io.jhdf.object.datatype.VariableLength;
import java.io.IOException;
import java.lang.annotation.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.MalformedInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.text.Phase;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Sink;
import tessera.io.binary.TableFile;
import tessera.table.TextColumn;

/**
 * Data sets with one dimension and one length as a table, as NetCDF stores observations. Each is a column; one of records
 * gives a column for each member. Empty text is missing, since HDF5 has no other way to say so.
 */
final class Hdf5Columns implements TableFile {
    private static final int BAND_BYTES = 1 << 20;

    /** A column: what is at {@code offset} in each entry of a data set. */
    private record Member(Hdf5Slabs slabs, int stride, int offset, DataType type, Optional<Hdf5Numbers> numbers) {}

    private final Hdf5File file;
    private final List<DeclaredColumn> fields = new ArrayList<>();
    private final List<Member> members = new ArrayList<>();

    /** Thrown only if the data set is read, so that the other columns can be. */
    private final Map<Hdf5Slabs, Fault> unclearAttributes = new HashMap<>();

    Hdf5Columns(Hdf5File file, Map<String, Dataset> datasets) throws IOException {
        this.file = file;
        for (var named : datasets.entrySet()) {
            Dataset dataset = named.getValue();
            var slabs = new Hdf5Slabs(file, dataset);
            DataType type = dataset.getDataType();
            if (type instanceof CompoundDataType compound) {
                for (var part : compound.getMembers()) {
                    add(
                            (datasets.size() == 1 ? "" : named.getKey() + ".") + part.getName(),
                            new Member(
                                    slabs,
                                    type.getSize(),
                                    part.getOffset(),
                                    part.getDataType(),
                                    Hdf5Numbers.of(part.getDataType())));
                }
            } else {
                add(named.getKey(), new Member(slabs, type.getSize(), 0, type, numbers(dataset, slabs)));
            }
        }
    }

    private Optional<Hdf5Numbers> numbers(Dataset dataset, Hdf5Slabs slabs) {
        try {
            return Hdf5Numbers.of(dataset, slabs);
        } catch (Fault e) {
            unclearAttributes.put(slabs, e);
            return Hdf5Numbers.of(dataset.getDataType());
        }
    }

    private void add(String name, Member member) {
        boolean text = member.type instanceof StringData
                || member.type instanceof EnumDataType
                || (member.type instanceof VariableLength variable && variable.isVariableLengthString());
        Kind kind = member.numbers.map(Hdf5Numbers::kind).orElse(text ? Kind.TEXT : Kind.UNSUPPORTED);
        fields.add(
                kind == Kind.UNSUPPORTED
                        ? new DeclaredColumn(name, kind, "neither plain numbers nor text")
                        : new DeclaredColumn(name, kind));
        members.add(member);
    }

    @Override
    public List<DeclaredColumn> fields() {
        return fields;
    }

    @Override
    public long rows() {
        return members.getFirst().slabs.rows;
    }

    @Override
    public boolean isColumnar() {
        return members.stream().map(Member::slabs).distinct().count() == members.size();
    }

    @Override
    public void read(long first, int count, List<Target> targets, int at) throws IOException {
        // The members of one data set are next to each other, and share each band of it.
        for (int from = 0, to = 0; from < targets.size(); from = to) {
            Member lead = members.get(targets.get(from).field());
            Fault fault = unclearAttributes.get(lead.slabs);
            if (fault != null) {
                throw fault;
            }
            while (to < targets.size()
                    && members.get(targets.get(to).field()).slabs.equals(lead.slabs)) {
                to++;
            }
            long chunk = lead.slabs.chunkShape.lines();
            long band = chunk * Math.max(1, BAND_BYTES / lead.stride / chunk);
            int stored = Math.clamp(lead.slabs.storedRows - first, 0, count);
            for (Target target : targets.subList(from, to)) {
                IntStream.range(at + stored, at + count).forEach(target.sink()::setMissing);
            }
            for (int done = 0, rows; done < stored; done += rows) {
                rows = (int) Math.min(band - (first + done) % band, stored - done);
                ByteBuffer entries = lead.slabs.read(first + done, rows, 0, 1);
                for (Target target : targets.subList(from, to)) {
                    convert(members.get(target.field()), entries, rows, target.sink(), at + done);
                    Phase.advance(Phase.Counted.VALUES, rows);
                }
            }
        }
    }

    private void convert(Member member, ByteBuffer entries, int rows, Sink sink, int at) throws IOException {
        int size = member.type.getSize();
        var packed = new byte[rows * size];
        for (int k = 0; k < rows; k++) {
            entries.get(k * member.stride + member.offset, packed, k * size, size);
        }
        if (member.numbers.isPresent()) {
            Hdf5Numbers numbers = member.numbers.get();
            ByteBuffer stored = ByteBuffer.wrap(packed).order(numbers.order);
            numbers.type.decode(stored, 0, 1, sink, at, rows);
            numbers.unpack(stored, 0, 1, sink.numbers(), at, rows);
        } else if (member.type instanceof StringData fixed) {
            putPadded(packed, size, fixed.getPaddingType() == StringData.PaddingType.SPACE_PADDED, sink, at);
        } else {
            var values = (String[]) member.type.fillData(
                    ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN), new int[] {rows}, file.storage());
            for (int k = 0; k < rows; k++) {
                if (values[k] != null && values[k].indexOf('\uFFFD') >= 0) {
                    throw new MalformedInputException(1); // jHDF replaces what it cannot decode.
                }
                sink.codes()[at + k] =
                        values[k] == null || values[k].isEmpty() ? TextColumn.MISSING : sink.code(values[k]);
            }
        }
    }

    private static void putPadded(byte[] packed, int size, boolean spaces, Sink sink, int at) throws IOException {
        for (int k = 0; k < packed.length / size; k++) {
            int length = 0;
            while (length < size && packed[k * size + length] != 0) {
                length++;
            }
            while (spaces && length > 0 && packed[k * size + length - 1] == ' ') {
                length--;
            }
            sink.codes()[at + k] = length == 0 ? TextColumn.MISSING : sink.code(packed, k * size, length);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
