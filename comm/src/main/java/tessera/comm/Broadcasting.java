package tessera.comm;

import static tessera.comm.message.Call.NONE;

import java.util.List;
import tessera.comm.collective.Broadcasts;
import tessera.comm.collective.Group;
import tessera.comm.collective.Round;
import tessera.comm.collective.StartedBroadcast;
import tessera.comm.message.Call.Kind;
import tessera.comm.message.ElementType;
import tessera.comm.message.Strings;
import tessera.comm.message.Window;

/** A {@link Communicator}'s barrier and broadcasts. */
abstract class Broadcasting extends Messaging {
    Broadcasting(LocalRank local, Group group) {
        super(local, group);
    }

    /** Returns when all ranks have called it. */
    public void barrier() {
        local.collectives.barrier(group.begin(Kind.BARRIER, NONE, ElementType.BYTE));
    }

    /** Copies the root's window into every other rank's. */
    public void broadcast(Slice data, int root) {
        local.collectives.broadcast(group.begin(Kind.BROADCAST, checked(root), data.window, null), data.window);
    }

    public void broadcast(double[] data, int root) {
        broadcast(Slice.of(data), root);
    }

    public double broadcast(double value, int root) {
        return Double.longBitsToDouble(broadcast(Double.doubleToRawLongBits(value), root));
    }

    public long broadcast(long value, int root) {
        long[] box = {value};
        broadcast(Slice.of(box), root);
        return box[0];
    }

    public int broadcast(int value, int root) {
        return (int) broadcast((long) value, root);
    }

    public boolean broadcast(boolean value, int root) {
        return broadcast(value ? 1 : 0, root) == 1;
    }

    /** Returns the root's bytes, of any length. The other ranks' argument is ignored. */
    public byte[] broadcastBytes(byte[] bytes, int root) {
        Round round = group.begin(Kind.BROADCAST, checked(root), ElementType.BYTE);
        return (byte[])
                Broadcasts.broadcastAnyLength(round, Window.of(rank() == root ? bytes : new byte[0]), root).array;
    }

    /** Returns the root's strings. The other ranks' argument is ignored. */
    public List<String> broadcastStrings(List<String> strings, int root) {
        return Strings.decode(broadcastBytes(Strings.encode(rank() == root ? strings : List.of()), root));
    }

    /** Starts a broadcast and returns at once, also on the root. Other collectives may run before it is awaited. */
    public Request startBroadcast(Slice data, int root) {
        Round round = group.begin(Kind.START_BROADCAST, checked(root), data.window, null);
        var broadcast = new StartedBroadcast(round, data.window, root);
        return new Request() {
            @Override
            public boolean test() {
                return broadcast.test();
            }

            @Override
            public void await() {
                broadcast.await();
            }
        };
    }
}
