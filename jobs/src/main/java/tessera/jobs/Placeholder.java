package tessera.jobs;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of GNU Parallel's replacement strings, such as <code>{2/.}</code>.
 *
 * @param position the value to take: from 1, from −1 at the end, or 0 for all
 * @param change what follows the position, or {@code #} for the job's number
 * @param length how many characters it takes up
 */
record Placeholder(int position, String change, int length) {
    static final Placeholder ALL = new Placeholder(0, "", 0);

    private static final List<String> CHANGES = List.of("", ".", "/", "//", "/.");
    private static final Pattern NUMBERED = Pattern.compile("\\{(?:#|(-?[1-9][0-9]{0,8})?(\\.|//|/\\.|/)?)}");

    /** The placeholder that starts at an index, given the names in the header. */
    static Optional<Placeholder> at(String text, int index, List<String> names) {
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
        String change = match.group().equals("{#}") ? "#" : match.group(2) == null ? "" : match.group(2);
        int position = match.group(1) == null ? 0 : Integer.parseInt(match.group(1));
        return Optional.of(new Placeholder(position, change, match.group().length()));
    }

    /** The words that it stands for: none if the item has no such value. */
    List<String> words(Item item) {
        if (change.equals("#")) {
            return List.of(Long.toString(item.number()));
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
