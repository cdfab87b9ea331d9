package tessera.io;

import java.io.IOException;
import java.io.OutputStream;
import tessera.comm.Communicator;

/** Where all ranks write one file or stream together. No rank holds more than a buffer of another's bytes. */
public sealed interface Output permits OutputFile, OrderedStream {
    /** What one rank adds. It must not communicate. Closing the stream is allowed, and ends only this part. */
    @FunctionalInterface
    interface Part {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Rank 0's stream as an output. It is left open. */
    static Output to(Communicator world, OutputStream out) {
        return new OrderedStream(world, out, "the output");
    }

    /**
     * Adds every rank's part, in rank order, after all that was appended before. Collective.
     *
     * @return the position at which this rank's part starts
     */
    long append(Part part);

    /** The file behind this output, for a format that writes at positions. A stream refuses with a message. */
    OutputFile file();
}
