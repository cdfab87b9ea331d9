package tessera.io;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.file.ByteRelay;
import tessera.io.file.ChunkStream;
import tessera.io.file.FileFailure;

/** Rank 0's stream, to which the ranks send their parts in turn. */
final class OrderedStream implements Output {
    private final Communicator world;
    private final OutputStream out;
    private final String name;
    private long appended;

    /** Only rank 0's {@code out} is used, and it is left open. */
    OrderedStream(Communicator world, OutputStream out, String name) {
        this.world = world;
        this.out = out;
        this.name = name;
    }

    /** Writes to a device or a named pipe. Collective. */
    static void write(Communicator world, Path device, Consumer<Output> body) {
        try (OutputStream out = world.agree(() -> world.rank() == 0 ? open(device) : OutputStream.nullOutputStream())) {
            body.accept(new OrderedStream(world, out, device.toString()));
        } catch (IOException e) {
            throw FileFailure.writing(device, e);
        }
    }

    private static OutputStream open(Path device) {
        try {
            return Files.newOutputStream(device, APPEND);
        } catch (IOException e) {
            throw FileFailure.writing(device, e);
        }
    }

    @Override
    public OutputFile file() {
        throw new TesseraException("This format cannot be written to " + name + ". Give the name of a file.");
    }

    @Override
    public long append(Part part) {
        var relay = new ByteRelay(world);
        long start = 0;
        for (int rank = 0; rank < world.size(); rank++) {
            if (rank == world.rank()) {
                start = appended;
            }
            takeTurn(relay, rank, part);
            appended = world.broadcast(appended, 0);
        }
        return start;
    }

    private void takeTurn(ByteRelay relay, int writer, Part part) {
        world.agree(() -> {
            try (var sink = new ChunkStream(this::pass)) {
                if (world.rank() == 0 && writer == 0) {
                    part.writeTo(sink);
                } else if (world.rank() == 0) {
                    relay.receive(writer, sink);
                } else if (world.rank() == writer) {
                    relay.send(0, part::writeTo);
                }
            } catch (IOException e) {
                throw FileFailure.writing(name, e);
            }
        });
    }

    private void pass(byte[] bytes, int length) throws IOException {
        out.write(bytes, 0, length);
        out.flush();
        appended += length;
        if (out instanceof PrintStream printer && printer.checkError()) {
            throw new IOException("it is closed or full");
        }
    }
}
