package tessera.glm.design;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.glm.formula.Expression;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.inspect.StrayText;
import tessera.table.text.Excerpt;

/** Refuses text that is probably not meant as the factor that R would silently make of it. */
final class TextChecks {
    /** A scale with up to this many numbers and a word or two, such as 4, 6, 8 and "rotary", is a plausible factor. */
    private static final int MOST_NUMBERS = 12;

    private TextChecks() {}

    /** Refuses numbers with stray text among them, or returns a note if they are few. Collective. */
    static Optional<String> checkNumbers(Table table, Expression source, Pieces<TextColumn> text) {
        // Most text has no digit at all, and this quick test spares thousands of small fits the search for stray text.
        if (!table.communicator().any(hasDigit(text))) {
            return Optional.empty();
        }
        return StrayText.find(table, text).map(stray -> {
            String found = "'" + Excerpt.of(stray.value()) + "' on " + stray.place();
            if (stray.distinctNumbers() > MOST_NUMBERS) {
                Remedy[] dropUnit =
                        source instanceof Expression.Name column ? stray.remedies(column.name()) : new Remedy[0];
                String advice = dropUnit.length > 0
                        ? "Write"
                        : "Correct that value, or write as.numeric(" + source + ") to treat such text as missing, or";
                throw new TesseraException(
                        source + " looks like a column of numbers, but it has " + found + ". " + advice + " factor("
                                + source + ") to make every value a level.",
                        dropUnit);
            }
            return source + " is taken as a factor, since beside its " + stray.distinctNumbers()
                    + " distinct numbers it has text, first " + found + ".";
        });
    }

    /** Refuses two levels that are one word spelled in two ways. */
    static void checkSpellings(Expression source, List<String> levels) {
        var seen = new HashMap<String, String>();
        for (String level : levels) {
            String other = seen.put(fold(level), level);
            if (other != null) {
                boolean onlyCase = other.toLowerCase(Locale.ROOT).equals(level.toLowerCase(Locale.ROOT));
                throw new TesseraException(source + " has the levels '" + Excerpt.of(other) + "' and '"
                        + Excerpt.of(level)
                        + "', which look like two spellings of one. "
                        + (onlyCase ? "Write tolower(" + source + ") to merge them" : "Correct the data to merge them")
                        + ", or write factor(" + source + ") to keep them apart.");
            }
        }
    }

    private static boolean hasDigit(Pieces<TextColumn> text) {
        for (int k = 0; k < text.count(); k++) {
            for (String value : text.get(k).dictionary()) {
                for (int i = 0; i < value.length(); i++) {
                    if (Character.isDigit(value.charAt(i))) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static String fold(String level) {
        boolean isAscii = level.getBytes(UTF_8).length == level.length();
        String folded = (isAscii ? level : Normalizer.normalize(level, Normalizer.Form.NFC))
                .strip()
                .toLowerCase(Locale.ROOT);
        return folded.endsWith(".") ? folded.substring(0, folded.length() - 1) : folded;
    }
}
