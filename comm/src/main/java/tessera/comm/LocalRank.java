package tessera.comm;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import tessera.comm.collective.CollectiveAlgorithms;
import tessera.comm.collective.ProcessGroup;
import tessera.comm.embedded.SolitaryTransport;
import tessera.comm.job.Cleanups;
import tessera.comm.profile.Profiler;
import tessera.comm.transport.Endpoint;
import tessera.comm.transport.Transport;

/** What all communicators of one rank share. */
final class LocalRank {
    final Endpoint endpoint;
    final CollectiveAlgorithms collectives;
    final Resources resources;
    Cleanups cleanups;
    int exitStatus;

    @Nullable
    Profiler profiler;

    /** The earlier runs of a {@link Session} that failed part-way on some ranks. */
    final BitSet failedRuns = new BitSet();

    private @Nullable Communicator isolated;

    LocalRank(Transport transport, CollectiveAlgorithms collectives, Resources resources, Cleanups cleanups) {
        this.endpoint = new Endpoint(transport);
        this.collectives = collectives;
        this.resources = resources;
        this.cleanups = cleanups;
    }

    Communicator newWorld() {
        return new Communicator(this, ProcessGroup.world(endpoint));
    }

    /** Moves on to a session's next run. */
    void restart(Transport fresh, Cleanups freshCleanups, boolean failed) {
        failedRuns.set(endpoint.run, failed);
        endpoint.restart(fresh);
        cleanups = freshCleanups;
        if (isolated != null) {
            isolated.local.cleanups = freshCleanups;
        }
    }

    /** See {@link Communicator#isolated}. */
    synchronized Communicator isolated() {
        if (isolated == null) {
            var own = new LocalRank(
                    new SolitaryTransport(), new CollectiveAlgorithms(), resources.withOneThread(), cleanups);
            isolated = own.newWorld();
            own.isolated = isolated;
        }
        return isolated;
    }
}
