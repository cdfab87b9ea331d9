package tessera.comm;

/**
 * What one rank has moved so far, over all of its communicators, and how long it has waited for other ranks. Messages to
 * itself do not count. A collective that an MPI library runs counts as one message each way, of the size of its data.
 */
public record Traffic(long bytesSent, long bytesReceived, long messagesSent, long messagesReceived, long waitNanos) {
    /** The traffic since an earlier snapshot. */
    public Traffic minus(Traffic earlier) {
        return new Traffic(
                bytesSent - earlier.bytesSent,
                bytesReceived - earlier.bytesReceived,
                messagesSent - earlier.messagesSent,
                messagesReceived - earlier.messagesReceived,
                waitNanos - earlier.waitNanos);
    }
}
