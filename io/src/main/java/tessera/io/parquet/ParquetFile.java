package tessera.io.parquet;

import dev.hardwood.internal.reader.HardwoodContextImpl;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.FileSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tessera.io.Input;
import tessera.io.arrow.EmbeddedSchema;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.Limits;
import tessera.io.binary.TableFile;
import tessera.io.binary.TickUnit;
import tessera.io.file.FileBytes;

/** An open Parquet file. */
final class ParquetFile implements TableFile {
    private final FileBytes file;
    private final FileMetaData metadata;
    private final List<ParquetColumn> leaves = new ArrayList<>();
    private final List<DeclaredColumn> fields;

    private ParquetFile(FileBytes file) throws IOException {
        this.file = file;
        metadata = Footers.read(file);
        Map<String, TickUnit> durations = EmbeddedSchema.durations(metadata.keyValueMetadata());
        for (ColumnSchema column :
                FileSchema.fromSchemaElements(metadata.schema()).getColumns()) {
            ParquetColumn leaf = ParquetColumn.of(column, metadata.keyValueMetadata(), durations);
            // A map, or a list of structs, is stored as several columns.
            if (column.maxRepetitionLevel() == 0
                    || leaves.stream().map(ParquetColumn::field).noneMatch(leaf.field()::equals)) {
                leaves.add(leaf);
            }
        }
        fields = leaves.stream().map(ParquetColumn::field).toList();
        long rows = 0;
        for (RowGroup group : metadata.rowGroups()) {
            rows += Limits.check(group.numRows(), Limits.MAX_ROWS_PER_FILE, "rows in a row group");
        }
        if (rows != metadata.numRows()) {
            throw new IOException("its row groups do not add up to its rows");
        }
    }

    static TableFile open(Input input) throws IOException {
        return FileBytes.open(input.path(), input.size(), ParquetFile::new);
    }

    @Override
    public List<DeclaredColumn> fields() {
        return fields;
    }

    @Override
    public long rows() {
        return metadata.numRows();
    }

    @Override
    public void read(long first, int count, List<Target> targets, int at) throws IOException {
        // It lends its codecs. Its pool of threads is given no work, so none starts.
        try (HardwoodContextImpl context = HardwoodContextImpl.create(1)) {
            long start = 0;
            for (RowGroup group : metadata.rowGroups()) {
                long from = Math.max(first, start);
                long to = Math.min(first + count, start + group.numRows());
                for (int j = 0; from < to && j < targets.size(); j++) {
                    ParquetColumn leaf = leaves.get(targets.get(j).field());
                    new ChunkReader(
                                    file,
                                    context,
                                    leaf,
                                    chunk(group, leaf.schema()),
                                    targets.get(j).sink())
                            .read(from - start, (int) (to - from), at + (int) (from - first));
                }
                start += group.numRows();
            }
        }
    }

    private static ColumnChunk chunk(RowGroup group, ColumnSchema column) throws IOException {
        ColumnChunk chunk = group.columns().get(column.columnIndex());
        if (chunk.metaData().numValues() != group.numRows() || chunk.metaData().type() != column.type()) {
            throw new IOException("a column does not fit its row group");
        }
        return chunk;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
