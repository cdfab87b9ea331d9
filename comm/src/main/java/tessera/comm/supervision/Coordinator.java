package tessera.comm.supervision;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tessera.comm.job.Failure;
import tessera.comm.supervision.Signals.Kind;
import tessera.comm.supervision.Signals.Signal;
import tessera.comm.wire.RankState;

/** Rank 0's view of a job with several processes: it hears how each rank ends, and decides how the job does. */
final class Coordinator {
    /** How long other ranks get to meet the same error, and the time between surveys. */
    private static final long PATIENCE_NANOS = 1_000_000_000;

    /**
     * @param report the text for standard error, or empty if the job succeeded
     * @param orderly whether every program has ended, so that the ranks can leave the library together
     */
    record Verdict(int status, String report, boolean orderly) {
        static Verdict failed(String report) {
            return new Verdict(1, report, false);
        }
    }

    private final Signals signals;
    private final int size;
    private final List<Failure> failures = new ArrayList<>();
    private final @Nullable RankState[] states;
    private long firstFailureAt;
    private int returned;
    private int status;
    private int answersDue;
    private long lastSurveyAt = System.nanoTime();
    private @Nullable Survey lastSurvey;
    private @Nullable Verdict verdict;

    Coordinator(Signals signals, int size) {
        this.signals = signals;
        this.size = size;
        this.states = new RankState[size];
    }

    void hear(Signal signal) {
        switch (signal.kind()) {
            case RETURNED -> {
                returned++;
                status = Math.max(status, Integer.parseInt(signal.words().getFirst()));
            }
            case FAILED -> {
                firstFailureAt = failures.isEmpty() ? System.nanoTime() : firstFailureAt;
                failures.add(Failure.decode(signal.words()));
            }
            case STATE -> {
                states[signal.from()] = RankState.decode(signal.words());
                if (--answersDue == 0) {
                    judge(new Survey(
                            Arrays.stream(states).map(Objects::requireNonNull).toList()));
                }
            }
            default -> {}
        }
    }

    private void judge(Survey survey) {
        if (survey.isFinished()) {
            verdict = survey.leftover().map(Verdict::failed).orElse(new Verdict(status, "", true));
        } else if (lastSurvey != null) {
            verdict = survey.deadlockSince(lastSurvey).map(Verdict::failed).orElse(null);
        }
        lastSurvey = survey;
        lastSurveyAt = System.nanoTime();
    }

    Optional<Verdict> decide() {
        long now = System.nanoTime();
        if (!failures.isEmpty()) {
            long threw =
                    failures.stream().filter(f -> f.rank() != Failure.WHOLE_JOB).count();
            boolean due = threw + returned == size
                    || failures.getFirst().rank() == Failure.WHOLE_JOB
                    || now - firstFailureAt > PATIENCE_NANOS;
            return due ? Optional.of(new Verdict(1, Failure.report(failures, size), threw == size)) : Optional.empty();
        }
        if (verdict == null && answersDue == 0 && (returned == size || now - lastSurveyAt > PATIENCE_NANOS)) {
            startSurvey();
        }
        return Optional.ofNullable(verdict);
    }

    private void startSurvey() {
        answersDue = size;
        Map<Integer, List<Integer>> waiters = lastSurvey == null || returned == size ? Map.of() : lastSurvey.waiters();
        for (int rank = 0; rank < size; rank++) {
            signals.send(
                    rank,
                    Kind.SURVEY,
                    waiters.getOrDefault(rank, List.of()).stream()
                            .map(String::valueOf)
                            .toList());
        }
    }
}
