package tessera.comm;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Notices deaths that the launcher would not act on. A process on the same node is watched directly. Across nodes only
 * silence tells: rank 0 and each other rank exchange heartbeats, from a thread that the program cannot keep busy.
 */
final class Liveness {
    static final Duration BEAT = Duration.ofMillis(500);

    /** @param rank the rank that was lost, or {@link Failure#WHOLE_JOB} */
    record Loss(int rank, String message) {}

    private final Signals signals;
    private final int rank;
    private final List<ProcessHandle> launchers;
    private final Duration limit = Settings.silence();

    /** Counted in this rank's own beats, so that a pause of the whole job is no silence. */
    private final long[] beatsSinceHeard;

    private volatile Optional<Placement.Neighbour> neighbour = Optional.empty();

    Liveness(Signals signals, int rank, int size, List<ProcessHandle> launchers) {
        this.signals = signals;
        this.rank = rank;
        this.launchers = launchers;
        this.beatsSinceHeard = new long[rank == 0 ? size : 1];
    }

    void watch(Optional<Placement.Neighbour> process) {
        neighbour = process;
    }

    void heard(int from) {
        if (from < beatsSinceHeard.length) {
            beatsSinceHeard[from] = 0;
        }
    }

    /** To be called once every {@link #BEAT}. */
    Optional<Loss> beat() {
        if (!launchers.stream().allMatch(ProcessHandle::isAlive)) {
            return Optional.of(new Loss(Failure.WHOLE_JOB, "The job was stopped, because its launcher has ended."));
        }
        Optional<Placement.Neighbour> dead = neighbour.filter(n -> !n.process().isAlive());
        if (dead.isPresent()) {
            int lost = dead.get().rank();
            return Optional.of(new Loss(lost, "Rank " + lost + " has died: its process was killed, or it crashed."));
        }
        // Should rank 0 fall silent, rank 1 is the first to say so.
        long allowed = limit.toMillis() / BEAT.toMillis() + (rank > 1 ? 6 : 0);
        for (int peer = 0; peer < beatsSinceHeard.length; peer++) {
            if (++beatsSinceHeard[peer] > allowed) {
                return Optional.of(new Loss(peer, silence("Rank " + peer, limit)));
            }
            signals.send(peer, Signals.Kind.BEAT, List.of());
        }
        return Optional.empty();
    }

    static String silence(String who, Duration limit) {
        return who + " has been silent for " + limit.toSeconds() + " s, and is taken for dead. If its node or the"
                + " network is just that slow, raise the system property tessera.silence (in seconds).";
    }
}
