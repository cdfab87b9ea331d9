package tessera.io.ipc;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import tessera.io.binary.Limits;
import tessera.io.ipc.IpcBatch.Body;

/** Follows the messages of an IPC stream or file, and keeps track of the dictionaries that they define. */
public final class MessageReader {
    /** What comes before the length of a message's metadata, since Arrow 0.15. */
    static final int CONTINUATION = -1;

    /** Bytes in order. */
    interface Source {
        /** The next bytes, or fewer at the end. */
        byte[] next(int length) throws IOException;

        /** Moves past a message's body, and returns the means to read it. */
        Body body(long length) throws IOException;
    }

    private final Source source;
    private final BufferCodec.Scratch scratch = new BufferCodec.Scratch();
    private Map<Long, List<ArrowBatch>> dictionaries = Map.of();

    public MessageReader(InputStream in) {
        this(new StreamSource(in));
    }

    MessageReader(Source source) {
        this.source = source;
    }

    /** The schema that a stream starts with. */
    public Schema schema() throws IOException {
        Message first = next().filter(message -> message.headerType() == MessageHeader.Schema)
                .orElseThrow(() -> new IOException("it does not start with a schema"));
        return (Schema) first.header(new Schema());
    }

    /** The next record batch of a stream, or empty at the mark of its end. */
    public Optional<ArrowBatch> nextBatch() throws IOException {
        for (Optional<Message> message = next(); message.isPresent(); message = next()) {
            Optional<ArrowBatch> batch = take(message.get());
            if (batch.isPresent()) {
                return batch;
            }
        }
        return Optional.empty();
    }

    /** The next message's metadata, or empty at the mark of the end. */
    Optional<Message> next() throws IOException {
        int length = exactly(Integer.BYTES).getInt();
        if (length == CONTINUATION) {
            length = exactly(Integer.BYTES).getInt();
        } else if (length < 0 || length > Limits.MAX_METADATA_BYTES) {
            throw new IOException("a message does not start as one should");
        }
        return length == 0
                ? Optional.empty()
                : Optional.of(Message.getRootAsMessage(
                        exactly(Limits.check(length, Limits.MAX_METADATA_BYTES, "bytes of metadata"))));
    }

    /** Takes the body of the message that {@link #next} returned. Empty if it was a dictionary. */
    Optional<ArrowBatch> take(Message message) throws IOException {
        if (message.headerType() == MessageHeader.RecordBatch) {
            return Optional.of(batch(message, (RecordBatch) message.header(new RecordBatch())));
        }
        if (message.headerType() != MessageHeader.DictionaryBatch) {
            throw new IOException("a message is neither rows nor a dictionary");
        }
        var header = (DictionaryBatch) message.header(new DictionaryBatch());
        if (!header.isDelta() || !dictionaries.containsKey(header.id())) {
            // Earlier batches keep the old map, and so the dictionary that this one replaces.
            dictionaries = new HashMap<>(dictionaries);
            dictionaries.put(header.id(), new ArrayList<>());
        }
        Objects.requireNonNull(dictionaries.get(header.id())).add(batch(message, header.data()));
        return Optional.empty();
    }

    /** The dictionary that is now in force; no batches if there is none. */
    List<ArrowBatch> dictionary(long id) {
        return dictionaries.getOrDefault(id, List.of());
    }

    private ArrowBatch batch(Message message, RecordBatch header) throws IOException {
        Limits.check(header.length(), Limits.MAX_ROWS_PER_FILE, "rows in a batch");
        if (header.nodesLength() > 0 && header.nodes(0).length() != header.length()) {
            throw new IOException("a batch and its first column differ in length");
        }
        return new IpcBatch(header, source.body(message.bodyLength()), message.bodyLength(), dictionaries, scratch);
    }

    private ByteBuffer exactly(int length) throws IOException {
        byte[] bytes = source.next(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private record StreamSource(InputStream in) implements Source {
        @Override
        public byte[] next(int length) throws IOException {
            return in.readNBytes(length);
        }

        @Override
        public IpcBatch.Body body(long length) throws IOException {
            byte[] bytes = next(Limits.check(length, Limits.MAX_BLOCK_BYTES, "bytes in a batch"));
            if (bytes.length < length) {
                throw new EOFException();
            }
            return (offset, count) ->
                    ByteBuffer.wrap(bytes).slice((int) offset, count).order(ByteOrder.LITTLE_ENDIAN);
        }
    }
}
