package tessera.comm.farm;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;

/**
 * An item or a group that gave no result.
 *
 * @param key what it is called, such as {@code shop=17}
 */
public record Failure(String key, String cause) {
    /** The cause in words: the message of a {@link TesseraException}, and for any other also its class and place. */
    public static String causeOf(Throwable thrown) {
        if (thrown instanceof TesseraException) {
            return String.valueOf(thrown.getMessage());
        }
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (!frame.getClassName().startsWith("java.")
                    && !frame.getClassName().startsWith("jdk.")) {
                return thrown + " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")";
            }
        }
        return thrown.toString();
    }

    /** Every rank's failures, in rank order. Collective. */
    public static List<Failure> gather(Communicator world, List<Failure> mine) {
        List<String> words = world
                .allgatherStrings(mine.stream()
                        .flatMap(failure -> Stream.of(failure.key, failure.cause))
                        .toList())
                .stream()
                .flatMap(List::stream)
                .toList();
        return IntStream.range(0, words.size() / 2)
                .mapToObj(k -> new Failure(words.get(2 * k), words.get(2 * k + 1)))
                .toList();
    }

    /** A heading such as "2 of 50 groups failed:", and a line for each failure. */
    public static String list(List<Failure> failures, long total, String noun) {
        return failures.stream()
                .map(failure -> "\n  " + failure)
                .collect(Collectors.joining("", failures.size() + " of " + total + " " + noun + " failed:", ""));
    }

    /** If there are failures, lists them on rank 0's standard error and sets the exit status to 1. */
    public static void report(Communicator world, List<Failure> failures, long total, String noun) {
        if (!failures.isEmpty()) {
            world.setExitStatus(1);
            if (world.rank() == 0) {
                System.err.println(list(failures, total, noun));
            }
        }
    }

    /** One line, which cannot steer a terminal. */
    @Override
    public String toString() {
        return (key + ": " + cause).replaceAll("\\p{Cc}+", " ");
    }
}
