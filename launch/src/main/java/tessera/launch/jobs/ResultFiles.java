package tessera.launch.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Stores jobs' output as GNU Parallel's {@code --results} does: in {@code FOLDER/1/value/2/value/stdout}, or at a name
 * with placeholders. A value always makes exactly one harmless part of a file name.
 */
final class ResultFiles {
    private static final int LONGEST_NAME = 200;

    private final String pattern;
    private final List<String> names;

    /** The names of the header are {@link Raw}. */
    ResultFiles(String pattern, List<String> names) {
        this.pattern = Raw.of(pattern);
        this.names = names;
    }

    void store(Item item, Spool out, Spool err) throws IOException {
        String place = place(item);
        boolean folder = place.endsWith("/");
        Path stdout = Path.of(place + (folder ? "stdout" : ""));
        Path parent = stdout.getParent();
        if (parent != null) {
            Files.createDirectories(parent);
        }
        try (OutputStream file = Files.newOutputStream(stdout)) {
            out.drainTo(file);
        }
        try (OutputStream file = Files.newOutputStream(Path.of(place + (folder ? "stderr" : ".err")))) {
            err.drainTo(file);
        }
        Files.writeString(Path.of(place + (folder ? "seq" : ".seq")), Long.toString(item.number()), UTF_8);
    }

    private String place(Item item) {
        var place = new StringBuilder();
        int copied = 0;
        for (int at = 0; at < pattern.length(); at++) {
            Optional<Placeholder> found = Placeholder.at(pattern, at, names);
            if (found.isPresent()) {
                String value = String.join(" ", found.get().words(item));
                // An empty value before a slash would make the path absolute.
                place.append(Raw.text(pattern.substring(copied, at)))
                        .append(value.isEmpty() ? "\\empty" : harmless(value));
                copied = at + found.get().length();
                at = copied - 1;
            }
        }
        place.append(Raw.text(pattern.substring(copied)));
        return copied > 0 ? place.toString() : place + "/" + tree(item);
    }

    /** Columns with names come in the order of those names. */
    private String tree(Item item) {
        return IntStream.range(0, item.values().size())
                .boxed()
                .sorted(Comparator.comparing(k -> k < names.size() ? "0" + names.get(k) : "1"))
                .map(k -> harmless(k < names.size() ? names.get(k) : Integer.toString(k + 1)) + "/"
                        + harmless(item.values().get(k)) + "/")
                .collect(Collectors.joining());
    }

    private static String harmless(String raw) {
        String name = raw.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\0", "\\0")
                .replace("/", "\\_");
        if (name.equals(".") || name.equals("..")) {
            return "\\" + name;
        }
        if (name.length() <= LONGEST_NAME && Raw.of(Raw.text(name)).equals(name)) {
            return Raw.text(name);
        }
        String ascii = name.chars()
                .mapToObj(octet -> octet < 0x80
                        ? Character.toString(octet)
                        : "\\x" + HexFormat.of().toHexDigits((byte) octet))
                .collect(Collectors.joining());
        return ascii.length() <= LONGEST_NAME
                ? ascii
                : ascii.substring(0, LONGEST_NAME) + "\\-" + UUID.nameUUIDFromBytes(Raw.bytes(raw));
    }
}
