package tessera.comm.farm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.comm.job.Settings;
import tessera.comm.message.RemedyCodec;

/**
 * An item or a group that gave no result.
 *
 * @param key what it is called, such as {@code shop=17}
 * @param problem what went wrong, without the remedies
 */
public record Failure(String key, String problem, List<Remedy> remedies) {
    public Failure {
        remedies = List.copyOf(remedies);
    }

    public Failure(String key, String problem) {
        this(key, problem, List.of());
    }

    /** Takes the problem and remedies of a {@link TesseraException}, and of any other its class, message and place. */
    public static Failure of(String key, Throwable thrown) {
        return thrown instanceof TesseraException known && !known.remedies().isEmpty()
                ? new Failure(key, known.problem(), known.remedies())
                : new Failure(key, causeOf(thrown));
    }

    public Failure withKey(String other) {
        return new Failure(other, problem, remedies);
    }

    /** The problem, followed by the remedies as a Java program would apply them. */
    public String cause() {
        return worded(Remedy::inJava).problem;
    }

    /** This failure with its remedies written into the problem, each as {@code wording} puts it. */
    public Failure worded(Function<Remedy, String> wording) {
        return new Failure(key, Remedy.explain(problem, remedies, wording));
    }

    /** This failure as strings from which another rank can {@link #decode} it. */
    public List<String> encode() {
        return Stream.concat(Stream.of(key, problem), RemedyCodec.encode(remedies).stream())
                .toList();
    }

    public static Failure decode(List<String> words) {
        return new Failure(words.get(0), words.get(1), RemedyCodec.decode(words.subList(2, words.size())));
    }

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
        List<String> sent = new ArrayList<>();
        for (Failure failure : mine) {
            List<String> words = failure.encode();
            sent.add(Integer.toString(words.size()));
            sent.addAll(words);
        }
        List<Failure> all = new ArrayList<>();
        for (List<String> words : world.allgatherStrings(sent)) {
            for (int at = 0; at < words.size(); ) {
                int length = Integer.parseInt(words.get(at++));
                all.add(decode(words.subList(at, at + length)));
                at += length;
            }
        }
        return List.copyOf(all);
    }

    /** A heading such as "2 of 50 groups failed:", and a line for each failure. */
    public static String list(List<Failure> failures, long total, String noun) {
        return failures.stream()
                .map(failure -> "\n  " + failure.worded(Settings.current().wording()))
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
        return (key + ": " + cause()).replaceAll("\\p{Cc}+", " ");
    }
}
