package tessera.comm.transport;

/** What one rank has moved so far, and how long it has waited for other ranks. */
public final class Counters {
    private long bytesSent;
    private long bytesReceived;
    private long messagesSent;
    private long messagesReceived;
    private long waitNanos;

    public void sent(long bytes) {
        bytesSent += bytes;
        messagesSent++;
    }

    public void received(long bytes) {
        bytesReceived += bytes;
        messagesReceived++;
    }

    public void waited(long nanos) {
        waitNanos += nanos;
    }

    public long bytesSent() {
        return bytesSent;
    }

    public long bytesReceived() {
        return bytesReceived;
    }

    public long messagesSent() {
        return messagesSent;
    }

    public long messagesReceived() {
        return messagesReceived;
    }

    public long waitNanos() {
        return waitNanos;
    }
}
