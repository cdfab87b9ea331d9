package tessera.comm.embedded;

import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.comm.job.JobAborted;
import tessera.comm.message.Envelope;
import tessera.comm.transport.Arrival;
import tessera.comm.transport.EagerMessage;
import tessera.comm.transport.Mailbox;
import tessera.comm.transport.Receive;
import tessera.comm.transport.RendezvousMessage;
import tessera.comm.transport.Transfer;
import tessera.comm.transport.Transport;
import tessera.comm.transport.Wait;

/** A rank that is a thread. A sender puts its message straight into the receiver's mailbox. */
final class EmbeddedTransport implements Transport {
    /** Past this many unreceived messages, senders wait: a fast rank cannot fill the heap ahead of a slow one. */
    private static final int BACKLOG = 4096;

    private enum State {
        AWAKE,
        /** Something has happened since the rank last looked. */
        SIGNALLED,
        ASLEEP
    }

    /**
     * One unbroken sleep of a rank, or its end.
     *
     * @param cause null once the rank has ended
     */
    record IdleSpell(long number, @Nullable Wait cause) {}

    private static final IdleSpell ENDED = new IdleSpell(0, null);

    final Mailbox mailbox = new Mailbox();

    private final EmbeddedWorld world;
    private final int rank;
    private final AtomicReference<State> state = new AtomicReference<>(State.AWAKE);
    private volatile boolean backlogged;
    private volatile @Nullable Thread sleeper;
    private volatile @Nullable IdleSpell spell;
    private long naps;

    EmbeddedTransport(EmbeddedWorld world, int rank) {
        this.world = world;
        this.rank = rank;
    }

    @Override
    public String name() {
        return "embedded";
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return world.size();
    }

    @Override
    public Transfer send(Envelope envelope, Slice data) {
        poll();
        EmbeddedTransport peer = world.transport(envelope.destination());
        if (data.bytes() <= EagerMessage.MAX_BYTES && !peer.backlogged) {
            var eager = new EagerMessage(envelope, data.copy());
            peer.accept(eager);
            return eager;
        }
        var rendezvous = new RendezvousMessage(envelope, data, world::wake);
        peer.accept(rendezvous);
        return rendezvous;
    }

    private void accept(Arrival message) {
        try {
            boolean full = mailbox.arrive(message) >= BACKLOG;
            if (full != backlogged) {
                backlogged = full;
            }
        } catch (TesseraException disagreement) {
            throw world.abort(disagreement);
        }
        wake();
    }

    @Override
    public void post(Receive receive) {
        try {
            mailbox.post(receive);
        } catch (TesseraException disagreement) {
            throw world.abort(disagreement);
        }
    }

    @Override
    public void poll() {
        if (world.isAborted()) {
            throw new JobAborted();
        }
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // the compiler's and the collector's threads need a core too
    public void await(BooleanSupplier done, Wait cause) {
        long start = System.nanoTime();
        for (long waited = 0; waited < world.yieldNanos; waited = System.nanoTime() - start) {
            if (done.getAsBoolean()) {
                return;
            }
            if (waited < world.spinNanos) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
        sleeper = Thread.currentThread();
        while (true) {
            state.set(State.AWAKE);
            if (done.getAsBoolean()) {
                return;
            }
            poll();
            spell = new IdleSpell(++naps, cause);
            if (state.compareAndSet(State.AWAKE, State.ASLEEP)) {
                sleep();
            }
        }
    }

    private void sleep() {
        boolean interrupted = false;
        while (state.get() == State.ASLEEP) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Makes the rank look again at what it waits for. */
    void wake() {
        if (state.get() != State.SIGNALLED && state.getAndSet(State.SIGNALLED) == State.ASLEEP) {
            LockSupport.unpark(sleeper);
        }
    }

    /** For the rank's thread, when it has nothing left to do. */
    void end() {
        spell = ENDED;
    }

    /** The idle spell that the rank is in, or null if it runs or has been woken. */
    @Nullable
    IdleSpell idleSpell() {
        boolean asleep = state.get() == State.ASLEEP; // first, or a later sleep could be taken for the spell read next
        IdleSpell latest = spell;
        return asleep || (latest != null && latest.cause == null) ? latest : null;
    }
}
