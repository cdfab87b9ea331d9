package tessera.comm.wire;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tessera.comm.job.Deadlock;

/**
 * A rank's answer to a survey of the job.
 *
 * @param activity what it waits for, or {@link #BUSY}, or {@link Deadlock#RETURNED}
 * @param progress changes whenever it has moved a message or begun another wait
 * @param unbalanced the messages it has sent less those that have reached it
 * @param unreceived the error for the first message that it has not asked for, or empty
 * @param inLibrary the index of the ledger whose collective it is in, or -1
 */
public record RankState(
        String activity, long progress, long unbalanced, String unreceived, int inLibrary, List<Ledger.Entry> ledgers) {
    public static final String BUSY = "is busy";

    /** As many as fit a frame. */
    public static final int MAX_LEDGERS = 300;

    public List<String> encode() {
        List<String> words =
                new ArrayList<>(List.of(activity, unreceived, progress + " " + unbalanced + " " + inLibrary));
        ledgers.forEach(e -> words.add(e.members() + " " + e.size() + " " + e.calls() + " " + e.digest()));
        return words;
    }

    public static RankState decode(List<String> words) {
        long[] counts = numbers(words.get(2));
        List<Ledger.Entry> ledgers = words.stream()
                .skip(3)
                .map(RankState::numbers)
                .map(n -> new Ledger.Entry(n[0], (int) n[1], n[2], n[3]))
                .toList();
        return new RankState(words.get(0), counts[0], counts[1], words.get(1), (int) counts[2], ledgers);
    }

    private static long[] numbers(String text) {
        return Arrays.stream(text.split(" ")).mapToLong(Long::parseLong).toArray();
    }
}
