package tessera.comm.supervision;

import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import tessera.comm.job.Deadlock;
import tessera.comm.wire.Ledger;
import tessera.comm.wire.RankState;

/**
 * What all ranks of a job were doing, each at the moment that it was asked. Two equal surveys in a row hold for one
 * common moment (Mattern's four-counter argument), so a slow rank or network is never taken for a deadlock.
 */
record Survey(List<RankState> ranks) {
    /** Whether all ranks have returned and all messages have arrived. */
    boolean isFinished() {
        return isBalanced() && ranks.stream().allMatch(rank -> rank.activity().equals(Deadlock.RETURNED));
    }

    /** For a finished job: why it is no success. */
    Optional<String> leftover() {
        boolean agree = ledgers().values().stream()
                .allMatch(entries -> entries.stream().distinct().count() == 1
                        && entries.size() == entries.getFirst().size());
        return ranks.stream()
                .map(RankState::unreceived)
                .filter(error -> !error.isEmpty())
                .findFirst()
                .or(() -> agree
                        ? Optional.empty()
                        : Optional.of("Ranks disagree: they called different collectives, or with different roots or"
                                + " counts. Run with --check (-Dtessera.check=true) to see where."));
    }

    /** Why the job cannot go on, if it cannot. */
    Optional<String> deadlockSince(Survey earlier) {
        if (!equals(earlier) || !isBalanced()) {
            return Optional.empty();
        }
        Map<Long, List<Ledger.Entry>> ledgers = ledgers();
        boolean alive = ranks.stream()
                .anyMatch(rank -> rank.activity().equals(RankState.BUSY)
                        || (rank.inLibrary() >= 0 && canComplete(rank.ledgers().get(rank.inLibrary()), ledgers)));
        return alive
                ? Optional.empty()
                : Optional.of(Deadlock.describe(
                        ranks.stream().map(RankState::activity).toList()));
    }

    /** A library's collective completes if every member has made the same call, or is already past it. */
    private static boolean canComplete(Ledger.Entry call, Map<Long, List<Ledger.Entry>> ledgers) {
        return call.size()
                == ledgers.getOrDefault(call.members(), List.of()).stream()
                        .filter(other -> other.calls() > call.calls() || other.equals(call))
                        .count();
    }

    private boolean isBalanced() {
        return ranks.stream().mapToLong(RankState::unbalanced).sum() == 0;
    }

    private Map<Long, List<Ledger.Entry>> ledgers() {
        return ranks.stream().flatMap(rank -> rank.ledgers().stream()).collect(groupingBy(Ledger.Entry::members));
    }
}
