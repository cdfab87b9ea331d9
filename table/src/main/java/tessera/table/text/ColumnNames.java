package tessera.table.text;

import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tessera.comm.TesseraException;

/** Finds the column that a user means by a name. */
public final class ColumnNames {
    private static final int MOST_LISTED = 12;

    private ColumnNames() {}

    /** The index of the name itself, or else of the only one that differs in letter case or in how accents are coded. */
    public static OptionalInt find(List<String> names, String name) {
        int exact = names.indexOf(name);
        if (exact < 0) {
            exact = names.indexOf(Normalizer.normalize(name, Normalizer.Form.NFC));
        }
        if (exact >= 0) {
            return OptionalInt.of(exact);
        }
        int[] alike = alike(names, name);
        return alike.length == 1 ? OptionalInt.of(alike[0]) : OptionalInt.empty();
    }

    /** As {@link #find}, but throws a {@link TesseraException} that suggests the nearest name if none matches. */
    public static int indexOf(List<String> names, String name) {
        return find(names, name).orElseThrow(() -> unknown(names, name));
    }

    private static int[] alike(List<String> names, String name) {
        String folded = fold(name);
        return IntStream.range(0, names.size())
                .filter(i -> fold(names.get(i)).equals(folded))
                .toArray();
    }

    private static TesseraException unknown(List<String> names, String name) {
        String problem = "There is no column '" + name + "'.";
        int[] alike = alike(names, name);
        if (alike.length > 1) {
            return new TesseraException(problem + " It could mean "
                    + IntStream.of(alike).mapToObj(names::get).collect(Collectors.joining("' or '", "'", "'"))
                    + "; give its exact letter case.");
        }
        String folded = fold(name);
        String suggestion = names.stream()
                .min(Comparator.comparingInt(other -> distance(folded, fold(other))))
                .filter(nearest -> distance(folded, fold(nearest)) <= (folded.length() + 1) / 2
                        || fold(nearest).startsWith(folded))
                .map(nearest -> " Did you mean '" + Excerpt.of(nearest) + "'?")
                .orElse("");
        String listed = names.stream().limit(MOST_LISTED).map(Excerpt::of).collect(Collectors.joining(", "));
        String rest = names.size() > MOST_LISTED ? " and " + (names.size() - MOST_LISTED) + " more" : "";
        return new TesseraException(problem + suggestion + " The columns are: " + listed + rest + ".");
    }

    private static String fold(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    /** Levenshtein's edit distance. */
    private static int distance(String a, String b) {
        int[] costs = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = costs[0];
            costs[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replace, 1 + Math.min(costs[j], costs[j - 1]));
            }
        }
        return costs[b.length()];
    }
}
