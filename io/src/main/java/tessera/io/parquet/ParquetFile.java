package tessera.io.parquet;

import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.FileSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import tessera.io.Input;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.Limits;
import tessera.io.binary.Sink;
import tessera.io.binary.TableFile;
import tessera.io.file.FileBytes;

/** An open Parquet file. */
final class ParquetFile implements TableFile {
    private final FileBytes file;
    private final FileMetaData metadata;
    private final List<ParquetColumn> columns = new ArrayList<>();
    private final List<DeclaredColumn> fields;
    private final TypeHints hints;
    private long rows;

    private ParquetFile(FileBytes file) throws IOException {
        this.file = file;
        metadata = Footers.read(file);
        hints = new TypeHints(metadata.keyValueMetadata());
        for (ColumnSchema schema :
                FileSchema.fromSchemaElements(metadata.schema()).getColumns()) {
            ParquetColumn column = ParquetColumn.of(schema, hints);
            // A map, or a list of structs, is stored as several columns.
            if (schema.maxRepetitionLevel() == 0
                    || columns.stream().map(ParquetColumn::field).noneMatch(column.field()::equals)) {
                columns.add(column);
            }
        }
        fields = columns.stream().map(ParquetColumn::field).toList();
        for (RowGroup group : metadata.rowGroups()) {
            rows += Limits.check(group.numRows(), Limits.MAX_ROWS_PER_FILE, "rows in a row group");
        }
        // Some writers never fill in the footer's total.
        if (rows != metadata.numRows() && metadata.numRows() != 0) {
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
        return rows;
    }

    @Override
    public void read(long first, int count, List<Target> targets, int at) throws IOException {
        try (var codecs = new Hardwood.Codecs()) {
            long start = 0;
            for (RowGroup group : metadata.rowGroups()) {
                long from = Math.max(first, start);
                long to = Math.min(first + count, start + group.numRows());
                for (int j = 0; from < to && j < targets.size(); j++) {
                    Target target = targets.get(j);
                    reader(codecs, group, columns.get(target.field()))
                            .read(from - start, (int) (to - from), target.sink(), at + (int) (from - first));
                }
                start += group.numRows();
            }
        }
    }

    @Override
    public void readDictionaries(int field, DeclaredColumn.Kind kind, Consumer<Sink> each) throws IOException {
        if (!hints.listsLevels(fields.get(field).kind())) {
            return;
        }
        try (var codecs = new Hardwood.Codecs()) {
            // Row groups mostly repeat one dictionary, which is then decoded once.
            ByteBuffer previous = ByteBuffer.allocate(0);
            for (RowGroup group : metadata.rowGroups()) {
                ChunkReader reader = reader(codecs, group, columns.get(field));
                Optional<ByteBuffer> page = reader.findDictionary();
                if (page.isPresent() && !page.get().equals(previous)) {
                    previous = ByteBuffer.allocate(page.get().remaining())
                            .put(page.get())
                            .flip();
                    each.accept(reader.readDictionary(kind));
                }
            }
        }
    }

    private ChunkReader reader(Hardwood.Codecs codecs, RowGroup group, ParquetColumn column) throws IOException {
        ColumnChunk chunk = group.columns().get(column.schema().columnIndex());
        if (chunk.metaData().numValues() != group.numRows()
                || chunk.metaData().type() != column.schema().type()) {
            throw new IOException("a column does not fit its row group");
        }
        return new ChunkReader(file, codecs, column, chunk);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
