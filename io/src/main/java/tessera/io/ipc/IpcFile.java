package tessera.io.ipc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import tessera.io.Input;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Limits;
import tessera.io.binary.TableFile;
import tessera.io.file.FileBytes;
import tessera.io.ipc.IpcBatch.Body;

/** Finds the record batches in a file of either IPC form, without reading their bodies. */
final class IpcFile implements MessageReader.Source {
    /** What the form with a footer starts and ends with. */
    static final String MAGIC = "ARROW1";

    private final FileBytes file;
    private final MessageReader messages = new MessageReader(this);
    private final List<ArrowBatch> batches = new ArrayList<>();
    private long position;

    private IpcFile(FileBytes file) {
        this.file = file;
    }

    static TableFile open(Input input) throws IOException {
        return FileBytes.open(input.path(), input.size(), file -> new IpcFile(file).index());
    }

    private TableFile index() throws IOException {
        String start = textAt(0);
        if (start.startsWith("FEA1")) {
            throw new Fault(
                    "it is in Feather's version 1, which Arrow replaced in 2020. Write it again with version=2");
        }
        return new BatchSequence(
                start.equals(MAGIC) ? followFooter() : followStream(), batches, messages::dictionary, file);
    }

    private List<ArrowColumn> followStream() throws IOException {
        List<ArrowColumn> columns = SchemaFlattener.of(messages.schema());
        for (Optional<ArrowBatch> batch = messages.nextBatch(); batch.isPresent(); batch = messages.nextBatch()) {
            batches.add(batch.get());
        }
        if (position < file.size()) {
            throw new Fault("it goes on after the end of its first stream. Keep each stream in a file of its own");
        }
        return columns;
    }

    private List<ArrowColumn> followFooter() throws IOException {
        long end = file.size() - MAGIC.length() - Integer.BYTES;
        if (end < MAGIC.length() || !textAt(end + Integer.BYTES).equals(MAGIC)) {
            throw new EOFException();
        }
        int length =
                Limits.check(file.read(end, Integer.BYTES).getInt(), Limits.MAX_METADATA_BYTES, "bytes of metadata");
        Footer footer = Footer.getRootAsFooter(ByteBuffer.wrap(file.copy(end - length, length)));
        for (int k = 0; k < footer.dictionariesLength(); k++) {
            take(footer.dictionaries(k), false);
        }
        for (int k = 0; k < footer.recordBatchesLength(); k++) {
            take(footer.recordBatches(k), true);
        }
        return SchemaFlattener.of(footer.schema());
    }

    private void take(Block block, boolean rowsExpected) throws IOException {
        position = block.offset();
        Optional<ArrowBatch> batch = messages.take(messages.next().orElseThrow(EOFException::new));
        if (batch.isPresent() != rowsExpected) {
            throw new IOException("its index points to the wrong messages");
        }
        batch.ifPresent(batches::add);
    }

    private String textAt(long start) throws IOException {
        return new String(file.copy(start, (int) Math.min(MAGIC.length(), file.size() - start)), US_ASCII);
    }

    @Override
    public byte[] next(int length) throws IOException {
        position += length;
        return file.copy(position - length, length);
    }

    @Override
    public Body body(long length) throws IOException {
        long start = position;
        file.require(start, length);
        position += length;
        return (offset, count) -> file.read(start + offset, count);
    }
}
