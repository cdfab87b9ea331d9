package tessera.comm.wire;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tessera.comm.message.Envelope;
import tessera.comm.transport.Deadlock;

/**
 * One rank's part of a global snapshot of the job.
 *
 * @param activity what it waits for, or {@link Deadlock#BUSY}, or {@link Deadlock#RETURNED}
 * @param releaser whose message can make it act again: a rank, {@link Envelope#ANY_SOURCE}, or itself if nobody's
 * @param progress changes whenever it has moved a message or begun another wait
 * @param unbalanced the messages it has sent less those that have reached it
 * @param balances the same for single peers: its releaser, and those that the snapshot asked about
 * @param unreceived the error for the first message that it has not asked for, or empty
 * @param inLibrary the index of the log whose collective it is in, or -1
 */
public record RankState(
        String activity,
        int releaser,
        long progress,
        long unbalanced,
        Map<Integer, Long> balances,
        String unreceived,
        int inLibrary,
        List<CollectiveLog.Entry> logs) {
    /** As many as fit a frame, together with the {@link #MAX_WAITERS}. */
    public static final int MAX_LOGS = 300;

    /** How many peers a snapshot may ask a rank about. */
    public static final int MAX_WAITERS = 200;

    /** Whether the rank has done nothing since it gave the earlier answer. */
    public boolean isUnchangedSince(RankState earlier) {
        return activity.equals(earlier.activity) && progress == earlier.progress && unbalanced == earlier.unbalanced;
    }

    public List<String> encode() {
        var counts = new StringBuilder(releaser + " " + progress + " " + unbalanced + " " + inLibrary);
        balances.forEach(
                (peer, balance) -> counts.append(' ').append(peer).append(' ').append(balance));
        List<String> words = new ArrayList<>(List.of(activity, unreceived, counts.toString()));
        logs.forEach(e -> words.add(e.members() + " " + e.size() + " " + e.calls() + " " + e.digest()));
        return words;
    }

    public static RankState decode(List<String> words) {
        long[] counts = numbers(words.get(2));
        Map<Integer, Long> balances = new HashMap<>();
        for (int k = 4; k < counts.length; k += 2) {
            balances.put((int) counts[k], counts[k + 1]);
        }
        List<CollectiveLog.Entry> logs = words.stream()
                .skip(3)
                .map(RankState::numbers)
                .map(n -> new CollectiveLog.Entry(n[0], (int) n[1], n[2], n[3]))
                .toList();
        return new RankState(
                words.get(0), (int) counts[0], counts[1], counts[2], balances, words.get(1), (int) counts[3], logs);
    }

    private static long[] numbers(String text) {
        return Arrays.stream(text.split(" ")).mapToLong(Long::parseLong).toArray();
    }
}
