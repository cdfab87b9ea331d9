package tessera.launch.shell;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tessera.comm.Session;
import tessera.comm.TesseraException;

/** Embedded ranks. They survive any failure, also one that leaves the other ranks waiting for a message. */
final class EmbeddedRanks implements ShellRanks {
    private final Session session;
    private final List<Workspace> workspaces;

    EmbeddedRanks(Session session) {
        this.session = session;
        workspaces = session.run(Workspace::new);
    }

    @Override
    public int size() {
        return workspaces.size();
    }

    @Override
    public List<String> perform(Instruction instruction) {
        Map<TesseraException, Integer> failed = new ConcurrentHashMap<>();
        try {
            return session.run(world -> {
                try {
                    return workspaces.get(world.rank()).perform(instruction);
                } catch (TesseraException e) {
                    failed.put(e, world.rank());
                    throw e;
                }
            });
        } catch (TesseraException first) {
            // Ctrl-C has done its work.
            var _ = Thread.interrupted();
            Integer rank = failed.get(first);
            throw rank == null || failed.size() == size() ? first : ShellRanks.failureOf(rank, first.getMessage());
        }
    }
}
