package tessera.jobs.shell;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tessera.comm.TesseraException;
import tessera.table.text.Excerpt;

/**
 * One of GNU Parallel's replacement strings, such as <code>{2/.}</code>.
 *
 * @param position the value to take: from 1, from −1 at the end, or 0 for all
 * @param change what follows the position, or {@code #} for the job's number, or {@code %} for its slot
 * @param length how many characters it takes up
 */
public record Placeholder(int position, String change, int length) {
    static final Placeholder ALL = new Placeholder(0, "", 0);

    private static final List<String> CHANGES = List.of("", ".", "/", "//", "/.");
    private static final Pattern NUMBERED = Pattern.compile("\\{(?:([#%])|(-?[1-9][0-9]{0,8})?(\\.|//|/\\.|/)?)}");

    /** GNU Parallel's Perl expressions, and those of its extra replacement strings that can be nothing else. */
    private static final Pattern UNSUPPORTED =
            Pattern.compile("\\{(?:=.*?=|##|0[#%]|(?:-?[1-9][0-9]*)?(?:\\+/|\\+\\.{1,3}|/?\\.{2,3}))}", Pattern.DOTALL);

    /** The rest of its extra ones, which may also be a column's name or, within quotes, code in another language. */
    private static final Pattern UNSUPPORTED_IF_BARE = Pattern.compile(
            "\\{(?:choose_k|uniq|slot|sshlogin|host|[ah]grp|(?:-?[1-9][0-9]*)?(?:[:#%^]|/(?=[^\\s}]+/))[^\\s{},]+)}");

    /** The placeholder that starts at an index, given the names in the header. */
    public static Optional<Placeholder> at(String text, int index, List<String> names) {
        if (!text.startsWith("{", index)) {
            return Optional.empty();
        }
        for (int k = 0; k < names.size(); k++) {
            for (String change : CHANGES) {
                String spelled = "{" + names.get(k) + change + "}";
                if (!names.get(k).isEmpty() && text.startsWith(spelled, index)) {
                    return Optional.of(new Placeholder(k + 1, change, spelled.length()));
                }
            }
        }
        Matcher match = NUMBERED.matcher(text).region(index, text.length());
        if (!match.lookingAt()) {
            return Optional.empty();
        }
        String change = match.group(1) != null ? match.group(1) : match.group(3) != null ? match.group(3) : "";
        int position = match.group(2) == null ? 0 : Integer.parseInt(match.group(2));
        return Optional.of(new Placeholder(position, change, match.group().length()));
    }

    /**
     * Throws if a replacement string of GNU Parallel that we do not fill in starts at an index.
     *
     * @param bare whether the place is outside quotes, and no header could give a name
     */
    public static void refuseUnsupported(String text, int index, boolean bare) {
        for (Pattern form : bare ? List.of(UNSUPPORTED, UNSUPPORTED_IF_BARE) : List.of(UNSUPPORTED)) {
            Matcher match = form.matcher(text).region(index, text.length());
            if (match.lookingAt()) {
                throw new TesseraException("GNU Parallel's replacement string "
                        + Excerpt.of(ByteStrings.text(match.group()))
                        + " is not supported. Compute the value in the shell, as in: x={}; echo \"${x%.tar.gz}\"");
            }
        }
    }

    /** Whether it stands for all of an item's values. */
    boolean takesAllValues() {
        return position == 0 && CHANGES.contains(change);
    }

    /** The words that it stands for: none if the item has no such value. */
    public List<String> words(Item item) {
        if (!CHANGES.contains(change)) {
            return List.of(Long.toString(change.equals("#") ? item.number() : item.slot()));
        }
        List<String> values = item.values();
        int index = position > 0 ? position - 1 : values.size() + position;
        List<String> chosen =
                position == 0 ? values : index >= 0 && index < values.size() ? List.of(values.get(index)) : List.of();
        return chosen.stream().map(this::changed).toList();
    }

    private String changed(String path) {
        return switch (change) {
            case "." -> withoutExtension(path);
            case "/" -> baseName(path);
            case "/." -> withoutExtension(baseName(path));
            case "//" -> folder(path);
            default -> path;
        };
    }

    private static String baseName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static String withoutExtension(String path) {
        int dot = path.lastIndexOf('.');
        return dot > path.lastIndexOf('/') ? path.substring(0, dot) : path;
    }

    /** As dirname(1). */
    private static String folder(String path) {
        String trimmed = withoutLastSlashes(path);
        int slash = trimmed.lastIndexOf('/');
        return slash < 0 ? "." : withoutLastSlashes(trimmed.substring(0, slash + 1));
    }

    private static String withoutLastSlashes(String path) {
        int end = path.length();
        while (end > 1 && path.charAt(end - 1) == '/') {
            end--;
        }
        return path.substring(0, end);
    }
}
