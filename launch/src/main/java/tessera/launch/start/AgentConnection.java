package tessera.launch.start;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;

/**
 * The connection between the launcher and one rank's {@link RankAgent}. It carries no message of the job: only how to start
 * the rank, its standard streams and its exit status. Both ends run the same jar.
 */
final class AgentConnection implements AutoCloseable {
    private static final int CHUNK = 1 << 14;
    private static final int LONGEST = 1 << 22;

    enum Kind {
        /** The job's secret, the rank and its host. */
        HELLO,
        ENVIRONMENT,
        /** The words of the rank's command that go before MPJ's own arguments. */
        JVM,
        ARGUMENTS,
        /** Standard input; an empty one ends it. */
        IN,
        OUT,
        ERR,
        STATUS
    }

    @SuppressWarnings("ArrayRecordComponent") // A packet is read once and never compared.
    record Packet(Kind kind, byte[] bytes) {
        List<String> words() {
            // Each word ends in a NUL, the one character that no argument or variable can hold.
            List<String> words = List.of(new String(bytes, UTF_8).split("\0", -1));
            return words.subList(0, words.size() - 1);
        }
    }

    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    AgentConnection(Socket socket) throws IOException {
        this.socket = socket;
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    synchronized void send(Kind kind, byte[] bytes) throws IOException {
        out.writeByte(Arrays.asList(Kind.values()).indexOf(kind));
        out.writeInt(bytes.length);
        out.write(bytes);
        out.flush();
    }

    void send(Kind kind, List<String> words) throws IOException {
        var text = new StringBuilder();
        words.forEach(word -> text.append(word).append('\0'));
        send(kind, text.toString().getBytes(UTF_8));
    }

    /** Sends a stream as it comes, until it ends. */
    void forward(InputStream stream, Kind kind) throws IOException {
        byte[] buffer = new byte[CHUNK];
        for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
            send(kind, Arrays.copyOf(buffer, count));
        }
    }

    /** The next packet; throws if the other end has gone. */
    Packet receive() throws IOException {
        int kind = in.readUnsignedByte();
        int length = in.readInt();
        if (kind >= Kind.values().length || length < 0 || length > LONGEST) {
            throw new IOException("The peer is not Tessera");
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return new Packet(Kind.values()[kind], bytes);
    }

    /** Ends what this side sends, and goes on listening. To an agent this is the order to stop its rank. */
    void hangUp() {
        try {
            socket.shutdownOutput();
        } catch (IOException alreadyClosed) {
            // The other end has been told, or has gone.
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
