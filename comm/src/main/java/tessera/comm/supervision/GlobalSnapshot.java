package tessera.comm.supervision;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.JobOption;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.comm.message.Envelope;
import tessera.comm.transport.Deadlock;
import tessera.comm.wire.CollectiveLog;
import tessera.comm.wire.RankState;

/**
 * What all ranks of a job were doing, each at the moment that it was asked. Answers that are the same in two snapshots hold
 * for one common moment (Mattern's four-counter argument), so a slow rank or network is never taken for a deadlock.
 */
record GlobalSnapshot(List<RankState> ranks) {
    /** Whether all ranks have returned and all messages have arrived. */
    boolean isFinished() {
        return isBalanced() && ranks.stream().allMatch(GlobalSnapshot::hasReturned);
    }

    /** For a finished job: why it is no success. */
    Optional<TesseraException> leftover() {
        boolean agree = members().values().stream()
                .allMatch(members ->
                        members.stream().map(Member::entry).distinct().count() == 1
                                && members.size() == members.getFirst().entry.size());
        return ranks.stream()
                .map(RankState::unreceived)
                .filter(error -> !error.isEmpty())
                .findFirst()
                .map(TesseraException::new)
                .or(() -> agree
                        ? Optional.empty()
                        : Optional.of(new TesseraException(
                                "Ranks disagree: they called different collectives, in another order, or with different"
                                        + " roots or counts.",
                                Remedy.of(JobOption.CHECK).when("To see where"))));
    }

    /** For each rank that others wait for, those about which the next snapshot should ask it. */
    Map<Integer, List<Integer>> waiters() {
        Map<Integer, List<Integer>> waiters = new HashMap<>();
        for (int rank = 0; rank < ranks.size(); rank++) {
            List<Integer> others = waiters.computeIfAbsent(ranks.get(rank).releaser(), _ -> new ArrayList<>());
            if (others.size() < RankState.MAX_WAITERS) {
                others.add(rank);
            }
        }
        return waiters;
    }

    /** Why the job can never finish, if some rank waits for ever. */
    Optional<String> deadlockSince(GlobalSnapshot earlier) {
        var graph = new Deadlock(ranks.stream().map(RankState::activity).toList());
        Map<CollectiveLog.Entry, List<Integer>> inLibrary = new HashMap<>();
        boolean balanced = isBalanced();
        for (int rank = 0; rank < ranks.size(); rank++) {
            RankState state = ranks.get(rank);
            if (state.activity().equals(Deadlock.BUSY) || !state.isUnchangedSince(earlier.ranks.get(rank))) {
                graph.canGoOn(rank);
            } else if (hasNothingUnderWay(rank, state.releaser())) {
                graph.waitsFor(rank, state.releaser());
            } else if (balanced) {
                graph.waitsFor(rank, Envelope.ANY_SOURCE);
            } else {
                graph.canGoOn(rank);
            }
            if (state.inLibrary() >= 0) {
                inLibrary
                        .computeIfAbsent(state.logs().get(state.inLibrary()), _ -> new ArrayList<>())
                        .add(rank);
            }
        }
        Map<Long, List<Member>> members = members();
        inLibrary.forEach(
                (call, callers) -> addCall(graph, call, callers, members.getOrDefault(call.members(), List.of())));
        return graph.report();
    }

    /** Whether every message between the two ranks is known to have arrived. */
    private boolean hasNothingUnderWay(int rank, int peer) {
        Long here = ranks.get(rank).balances().get(peer);
        Long there = here == null ? null : ranks.get(peer).balances().get(rank);
        return here != null && there != null && here + there == 0;
    }

    /** One rank's log for a communicator of the library. */
    private record Member(int rank, CollectiveLog.Entry entry) {}

    /**
     * A library's collective completes if every member has made the same call, or is already past it. Until then any
     * member may be the one that the library waits for. The job is lost if a member has returned without the call.
     */
    private void addCall(Deadlock graph, CollectiveLog.Entry call, List<Integer> callers, List<Member> members) {
        List<Member> absent = members.stream()
                .filter(member -> member.entry.calls() <= call.calls() && !member.entry.equals(call))
                .toList();
        if (members.size() < call.size()) {
            callers.forEach(rank -> graph.waitsFor(rank, Envelope.ANY_SOURCE));
        } else if (absent.isEmpty()) {
            callers.forEach(graph::canGoOn);
        } else if (absent.stream().noneMatch(member -> hasReturned(ranks.get(member.rank)))) {
            graph.waitForAnyOf(callers, members.stream().map(Member::rank).toList());
        }
    }

    private static boolean hasReturned(RankState rank) {
        return rank.activity().equals(Deadlock.RETURNED);
    }

    private boolean isBalanced() {
        return ranks.stream().mapToLong(RankState::unbalanced).sum() == 0;
    }

    private Map<Long, List<Member>> members() {
        return IntStream.range(0, ranks.size())
                .boxed()
                .flatMap(rank -> ranks.get(rank).logs().stream().map(entry -> new Member(rank, entry)))
                .collect(groupingBy(member -> member.entry.members()));
    }
}
