package tessera.io.arrow;

import static tessera.io.ipc.BatchSequence.ARROW;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.Input;
import tessera.io.ReadOptions;
import tessera.io.binary.ColumnTransfer;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Limits;
import tessera.io.binary.ParallelReader;
import tessera.io.binary.StoredColumn;
import tessera.io.binary.TableFile;
import tessera.io.ipc.ArrayEncoder;
import tessera.io.ipc.ArrowBatch;
import tessera.io.ipc.BatchSequence;
import tessera.io.ipc.MetadataEncoder;
import tessera.io.ipc.SchemaFlattener;
import tessera.io.ipc.VectorBatch;
import tessera.table.Column;
import tessera.table.Table;
import tessera.table.TextColumn;

/**
 * Moves Arrow's Java vectors to and from a distributed table, buffer by buffer. Types map as they do for Arrow files. The
 * values are copied, so the caller may close its batches afterwards, and must close those that it gets. Every method is
 * collective.
 *
 * <p>Arrow's allocator needs the JVM option {@code --add-opens=java.base/java.nio=ALL-UNNAMED}.
 */
public final class ArrowTables {
    private static final Input SOURCE = new Input(Path.of("the Arrow batches"), 0);

    private ArrowTables() {}

    public static Table distribute(Communicator world, int root, List<VectorSchemaRoot> batches) {
        return distribute(world, root, batches, new MapDictionaryProvider());
    }

    /** Deals the rows of the root's batches out in equal runs. The other ranks' batches and dictionaries are ignored. */
    public static Table distribute(
            Communicator world, int root, List<VectorSchemaRoot> batches, DictionaryProvider dictionaries) {
        return new ParallelReader(ARROW, _ -> open(batches, dictionaries))
                .readOn(world, checked(world, root), SOURCE, ReadOptions.DEFAULTS);
    }

    public static Table fromLocal(Communicator world, List<VectorSchemaRoot> batches) {
        return fromLocal(world, batches, new MapDictionaryProvider());
    }

    /** The table of every rank's own batches, of which it must have one or more. The rows stay where they are. */
    public static Table fromLocal(Communicator world, List<VectorSchemaRoot> batches, DictionaryProvider dictionaries) {
        return new ParallelReader(ARROW, _ -> open(batches, dictionaries)).readOwn(world, SOURCE.name());
    }

    /** This rank's rows as a batch. With nowhere to put its levels, a factor becomes its plain values. */
    public static VectorSchemaRoot toLocal(Table table, BufferAllocator allocator) {
        return toLocal(withoutFactors(table), allocator, new MapDictionaryProvider());
    }

    /** The same with factors as indices, whose dictionaries are put into the provider under their columns' positions. */
    public static VectorSchemaRoot toLocal(Table table, BufferAllocator allocator, MapDictionaryProvider dictionaries) {
        return encode(table, table.localRowCount(), column -> column, allocator, dictionaries);
    }

    /** All rows as one batch on the root, which must have room for them. The other ranks get a batch with no rows. */
    public static VectorSchemaRoot collect(Table table, int root, BufferAllocator allocator) {
        return collect(withoutFactors(table), root, allocator, new MapDictionaryProvider());
    }

    /** The same with factors as indices. Every rank gets their dictionaries. */
    public static VectorSchemaRoot collect(
            Table table, int root, BufferAllocator allocator, MapDictionaryProvider dictionaries) {
        Communicator world = table.communicator();
        if (table.rowCount() > Limits.MAX_BLOCK_BYTES / Double.BYTES) {
            throw new TesseraException("A table of " + table.rowCount()
                    + " rows does not fit into one Arrow batch. Take each rank's part with toLocal, or write a file.");
        }
        int rows = world.rank() == checked(world, root) ? (int) table.rowCount() : 0;
        return encode(table, rows, column -> ColumnTransfer.gather(world, column, root), allocator, dictionaries);
    }

    private static Table withoutFactors(Table table) {
        Table.Builder plain = Table.builder(table.communicator()).rows(table.localRowCount());
        for (String name : table.names()) {
            Column column = table.column(name);
            plain.add(
                    name,
                    column instanceof TextColumn text ? text.levelValues().orElseGet(text::withoutCategories) : column);
        }
        return plain.build();
    }

    private static VectorSchemaRoot encode(
            Table table,
            int rows,
            UnaryOperator<Column> fetch,
            BufferAllocator allocator,
            MapDictionaryProvider provider) {
        List<StoredColumn> stored = StoredColumn.of(table);
        Schema described = MessageSerializer.deserializeSchema(
                Message.getRootAsMessage(ByteBuffer.wrap(MetadataEncoder.schema(stored))));
        var dictionaries = new HashMap<Long, Dictionary>();
        var schema = new Schema(described.getFields().stream()
                .map(field -> DictionaryUtility.toMemoryFormat(field, allocator, dictionaries))
                .toList());
        VectorSchemaRoot batch = VectorSchemaRoot.create(schema, allocator);
        try {
            for (int j = 0; j < stored.size(); j++) {
                StoredColumn type = stored.get(j);
                Column column = fetch.apply(table.columns().get(j));
                FieldVector vector = batch.getVector(j);
                Dictionary dictionary = dictionaries.get((long) j);
                table.communicator().agree(() -> {
                    load(vector, type, column, allocator);
                    if (dictionary != null) {
                        Column levels = type.levels().orElseThrow().values();
                        load(dictionary.getVector(), type.dictionary(), levels, allocator);
                    }
                });
            }
        } catch (TesseraException e) {
            batch.close();
            dictionaries.values().forEach(dictionary -> dictionary.getVector().close());
            throw e;
        }
        dictionaries.values().forEach(provider::put);
        return new VectorSchemaRoot(schema, batch.getFieldVectors(), rows);
    }

    private static void load(FieldVector vector, StoredColumn stored, Column column, BufferAllocator allocator) {
        var buffers = new ArrayList<ArrowBuf>();
        try {
            int nulls = new ArrayEncoder(0, column.size(), length -> {
                        buffers.add(allocator.buffer(length).writerIndex(length));
                        return buffers.getLast().nioBuffer(0, length);
                    })
                    .encode(stored, column);
            vector.loadFieldBuffers(new ArrowFieldNode(column.size(), nulls), buffers);
        } catch (OutOfMemoryException e) {
            throw new TesseraException("Arrow's allocator has no room for column '" + stored.name() + "'.", e);
        } finally {
            buffers.forEach(ArrowBuf::close);
        }
    }

    private static TableFile open(List<VectorSchemaRoot> roots, DictionaryProvider provider) throws IOException {
        if (roots.isEmpty()) {
            throw new Fault("there are none. Give at least one, which may have no rows");
        }
        Schema schema = roots.getFirst().getSchema();
        Map<Long, List<ArrowBatch>> dictionaries = new HashMap<>();
        var batches = new ArrayList<ArrowBatch>();
        for (VectorSchemaRoot root : roots) {
            if (!root.getSchema().getFields().equals(schema.getFields())) {
                throw new Fault("they have different schemas, " + schema + " and " + root.getSchema());
            }
            batches.add(new VectorBatch(root.getFieldVectors(), root.getRowCount(), provider, dictionaries));
        }
        return new BatchSequence(SchemaFlattener.of(flatten(schema, provider)), batches);
    }

    /** A vector of indices has their type in memory, and that of its dictionary's values in a message. */
    private static org.apache.arrow.flatbuf.Schema flatten(Schema schema, DictionaryProvider provider) throws Fault {
        var builder = new FlatBufferBuilder();
        try {
            builder.finish(new Schema(schema.getFields().stream()
                            .map(field -> DictionaryUtility.toMessageFormat(field, provider, new HashSet<>()))
                            .toList())
                    .getSchema(builder));
        } catch (IllegalArgumentException _) {
            throw new Fault("a column's dictionary is missing. Pass the DictionaryProvider that holds it");
        }
        return org.apache.arrow.flatbuf.Schema.getRootAsSchema(builder.dataBuffer());
    }

    private static int checked(Communicator world, int root) {
        if (root < 0 || root >= world.size()) {
            throw new TesseraException("There is no rank " + root + " among " + world.size() + "; ranks count from 0.");
        }
        return root;
    }
}
