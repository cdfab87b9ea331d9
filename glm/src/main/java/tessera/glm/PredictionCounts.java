package tessera.glm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.glm.EmptyRows.Cause;
import tessera.table.text.Utf8List;

/**
 * How many rows of a table got something other than an ordinary prediction. The counts of a table's pieces add up to those
 * of the whole.
 *
 * @param empty those without a prediction, by cause
 * @param atLimit those that got the limit of a separated fit, which has no standard error
 * @param withoutErrors the others whose model has no standard errors, since its fit had no residual degrees of freedom
 */
public record PredictionCounts(List<EmptyRows> empty, long atLimit, long withoutErrors) {
    public static final PredictionCounts NONE = new PredictionCounts(List.of(), 0, 0);

    /** Merges the entries of one cause and variable, keeping the first example, and sorts them. */
    public PredictionCounts {
        var merged = new TreeMap<EmptyRows, Long>(
                Comparator.comparing(EmptyRows::cause).thenComparing(EmptyRows::variable));
        empty.forEach(rows -> merged.merge(rows, rows.count(), Long::sum));
        var sums = new ArrayList<EmptyRows>();
        merged.forEach(
                (first, count) -> sums.add(new EmptyRows(first.cause(), first.variable(), count, first.example())));
        empty = List.copyOf(sums);
    }

    /** How many rows this cause left empty. */
    public long count(Cause cause) {
        return empty.stream()
                .filter(rows -> rows.cause() == cause)
                .mapToLong(EmptyRows::count)
                .sum();
    }

    /** These counts and those of later rows together. */
    public PredictionCounts plus(PredictionCounts later) {
        return new PredictionCounts(
                Stream.concat(empty.stream(), later.empty.stream()).toList(),
                atLimit + later.atLimit,
                withoutErrors + later.withoutErrors);
    }

    /** A sentence for each count that is not 0, given whether the reader has asked for standard errors. */
    public List<String> notes(boolean standardErrors) {
        var notes = new ArrayList<>(empty.stream().map(EmptyRows::toString).toList());
        if (atLimit > 0) {
            notes.add("Rows given the limit of a separated fit, which has no standard error: " + atLimit + ".");
        }
        if (standardErrors && withoutErrors > 0) {
            notes.add("Rows without a standard error, since the fit had no residual degrees of freedom: "
                    + withoutErrors + ".");
        }
        return List.copyOf(notes);
    }

    /** The sum of all ranks' counts. Collective. */
    PredictionCounts summedOver(Communicator world) {
        if (world.size() == 1 || world.all(isNone())) {
            return this;
        }
        return world.allgatherStrings(List.of(encode())).stream()
                .map(words -> decode(words.getFirst()))
                .reduce(NONE, PredictionCounts::plus);
    }

    boolean isNone() {
        return empty.isEmpty() && atLimit == 0 && withoutErrors == 0;
    }

    /** As text that can travel between ranks. A reflective mapper would take longer to start than most predictions take. */
    String encode() {
        var words = new ArrayList<>(List.of(Long.toString(atLimit), Long.toString(withoutErrors)));
        for (EmptyRows rows : empty) {
            words.addAll(List.of(rows.cause().name(), rows.variable(), Long.toString(rows.count()), rows.example()));
        }
        return new String(Utf8List.of(words).encode(), ISO_8859_1);
    }

    static PredictionCounts decode(String text) {
        Iterator<String> words = Utf8List.decode(text.getBytes(ISO_8859_1)).iterator();
        long atLimit = Long.parseLong(words.next());
        long withoutErrors = Long.parseLong(words.next());
        var empty = new ArrayList<EmptyRows>();
        while (words.hasNext()) {
            empty.add(new EmptyRows(
                    Cause.valueOf(words.next()), words.next(), Long.parseLong(words.next()), words.next()));
        }
        return new PredictionCounts(empty, atLimit, withoutErrors);
    }
}
