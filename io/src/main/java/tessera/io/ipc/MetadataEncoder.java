package tessera.io.ipc;

import com.google.flatbuffers.FlatBufferBuilder;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.Bool;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.DictionaryKind;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Utf8;
import tessera.io.binary.StoredColumn;
import tessera.io.binary.TickUnit;

/** Builds the FlatBuffers that describe a schema, a batch and a whole file. Their vectors are filled from the back. */
public final class MetadataEncoder {
    /** Where a batch is in a file. */
    record Extent(long position, long metadataLength, long bodyLength) {
        Extent movedBy(long bytes) {
            return new Extent(position + bytes, metadataLength, bodyLength);
        }
    }

    private record Typed(byte type, int details) {}

    private final FlatBufferBuilder builder = new FlatBufferBuilder();

    private MetadataEncoder() {}

    public static byte[] schema(List<StoredColumn> columns) {
        var metadata = new MetadataEncoder();
        return metadata.message(MessageHeader.Schema, metadata.addSchema(columns), 0);
    }

    /** With an id, the batch is that dictionary. */
    static byte[] batch(
            int rows, int[] nullCounts, List<byte[]> buffers, Optional<BufferCodec> codec, OptionalInt dictionaryId) {
        var metadata = new MetadataEncoder();
        FlatBufferBuilder builder = metadata.builder;
        RecordBatch.startNodesVector(builder, nullCounts.length);
        for (int j = nullCounts.length - 1; j >= 0; j--) {
            FieldNode.createFieldNode(builder, rows, nullCounts[j]);
        }
        int nodes = builder.endVector();
        long offset = bodyLength(buffers);
        RecordBatch.startBuffersVector(builder, buffers.size());
        for (byte[] buffer : buffers.reversed()) {
            offset -= padded(buffer.length);
            Buffer.createBuffer(builder, offset, buffer.length);
        }
        int places = builder.endVector();
        int compression = codec.map(
                        used -> BodyCompression.createBodyCompression(builder, used.id, BodyCompressionMethod.BUFFER))
                .orElse(0);
        int header = RecordBatch.createRecordBatch(builder, rows, nodes, places, compression, 0);
        if (dictionaryId.isPresent()) {
            int dictionary = DictionaryBatch.createDictionaryBatch(builder, dictionaryId.getAsInt(), header, false);
            return metadata.message(MessageHeader.DictionaryBatch, dictionary, bodyLength(buffers));
        }
        return metadata.message(MessageHeader.RecordBatch, header, bodyLength(buffers));
    }

    static byte[] footer(List<StoredColumn> columns, List<Extent> dictionaries, List<Extent> batches) {
        var metadata = new MetadataEncoder();
        FlatBufferBuilder builder = metadata.builder;
        int schema = metadata.addSchema(columns);
        Footer.startDictionariesVector(builder, dictionaries.size());
        int dictionaryBlocks = metadata.addBlocks(dictionaries);
        Footer.startRecordBatchesVector(builder, batches.size());
        int batchBlocks = metadata.addBlocks(batches);
        builder.finish(Footer.createFooter(builder, MetadataVersion.V5, schema, dictionaryBlocks, batchBlocks, 0));
        return builder.sizedByteArray();
    }

    private int addBlocks(List<Extent> extents) {
        for (Extent extent : extents.reversed()) {
            Block.createBlock(builder, extent.position, (int) extent.metadataLength, extent.bodyLength);
        }
        return builder.endVector();
    }

    /** Every part of a message starts at a multiple of 8 bytes. */
    static long padded(long length) {
        return Math.ceilDiv(length, Long.BYTES) * Long.BYTES;
    }

    static long bodyLength(List<byte[]> buffers) {
        return buffers.stream().mapToLong(buffer -> padded(buffer.length)).sum();
    }

    private byte[] message(byte type, int header, long bodyLength) {
        builder.finish(Message.createMessage(builder, MetadataVersion.V5, type, header, bodyLength, 0));
        return builder.sizedByteArray();
    }

    private int addSchema(List<StoredColumn> columns) {
        int fields = Schema.createFieldsVector(
                builder,
                IntStream.range(0, columns.size())
                        .map(j -> addField(columns.get(j), j))
                        .toArray());
        return Schema.createSchema(builder, Endianness.Little, fields, 0, 0);
    }

    /** A factor's dictionary has the column's index as its id. */
    private int addField(StoredColumn column, int index) {
        int name = builder.createString(column.name());
        Typed type = addType(column);
        int children = Field.createChildrenVector(builder, new int[0]);
        int dictionary = column.levels()
                .map(levels -> DictionaryEncoding.createDictionaryEncoding(
                        builder,
                        index,
                        Int.createInt(builder, Integer.SIZE, true),
                        levels.isOrdered(),
                        DictionaryKind.DenseArray))
                .orElse(0);
        int notes = 0;
        if (column.type() == StoredColumn.Type.CODES) {
            notes = addMark(StoredColumn.CODES_KEY);
        } else if (column.type() == StoredColumn.Type.DOUBLE && column.levels().isPresent()) {
            notes = addMark(StoredColumn.FACTOR_KEY);
        }
        return Field.createField(builder, name, true, type.type, type.details, dictionary, children, notes);
    }

    private int addMark(String key) {
        int mark = KeyValue.createKeyValue(builder, builder.createString(key), builder.createString("true"));
        return Field.createCustomMetadataVector(builder, new int[] {mark});
    }

    private Typed addType(StoredColumn column) {
        short unit = column.unit() == TickUnit.MICROS ? TimeUnit.MICROSECOND : TimeUnit.NANOSECOND;
        return switch (column.type()) {
            case DOUBLE -> new Typed(Type.FloatingPoint, FloatingPoint.createFloatingPoint(builder, Precision.DOUBLE));
            case LONG -> new Typed(Type.Int, Int.createInt(builder, Long.SIZE, true));
            case BOOLEAN -> {
                Bool.startBool(builder);
                yield new Typed(Type.Bool, Bool.endBool(builder));
            }
            case TEXT, CODES -> {
                Utf8.startUtf8(builder);
                yield new Typed(Type.Utf8, Utf8.endUtf8(builder));
            }
            case DATE -> new Typed(Type.Date, Date.createDate(builder, DateUnit.DAY));
            case TIMESTAMP ->
                new Typed(
                        Type.Timestamp, Timestamp.createTimestamp(builder, unit, builder.createString(column.zone())));
            case TIME_OF_DAY -> new Typed(Type.Time, Time.createTime(builder, unit, Long.SIZE));
            case DURATION -> new Typed(Type.Duration, Duration.createDuration(builder, unit));
        };
    }
}
