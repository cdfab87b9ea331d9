package tessera.report;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;
import tessera.comm.text.TextTable;

/** Markup. The only way to put a string into it escapes the string, so column names and levels stay text. */
final class Html {
    static final Html EMPTY = new Html("");

    private final String markup;

    private Html(String markup) {
        this.markup = markup;
    }

    /** Fills each {@code %s} of a template of ours: markup as it is, a double to one decimal, all else as text. */
    @SuppressWarnings("AnnotateFormatMethod") // Every template has only %s, whatever the arguments' types.
    static Html of(String template, Object... parts) {
        return new Html(
                template.formatted(Arrays.stream(parts).map(Html::render).toArray()));
    }

    private static String render(Object part) {
        return switch (part) {
            case Html html -> html.markup;
            case Collection<?> many -> many.stream().map(Html::render).collect(Collectors.joining());
            case Double coordinate -> String.format(Locale.ROOT, "%.1f", coordinate);
            default ->
                TextTable.printable(part.toString())
                        .replace("&", "&amp;")
                        .replace("<", "&lt;")
                        .replace(">", "&gt;")
                        .replace("\"", "&quot;")
                        .replace("'", "&#39;");
        };
    }

    @Override
    public String toString() {
        return markup;
    }
}
