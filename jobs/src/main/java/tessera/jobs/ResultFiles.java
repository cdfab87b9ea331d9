package tessera.jobs;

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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stores jobs' output as GNU Parallel's {@code --results} does: in {@code FOLDER/1/value/2/value/stdout}, or at a name
 * with placeholders, where a value's slashes make folders. No value can lead upwards or to the root.
 */
final class ResultFiles {
    private static final int LONGEST_NAME = 200;
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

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
                place.append(Raw.text(pattern.substring(copied, at)));
                copied = at + found.get().length();
                boolean wholePart = (at == 0 || pattern.startsWith("/", at - 1)) && pattern.startsWith("/", copied);
                boolean noFolder = found.get().change().equals("//") && value.equals(".");
                place.append(wholePart && noFolder ? value : downwards(value));
                at = copied - 1;
            }
        }
        place.append(Raw.text(pattern.substring(copied)));
        return copied > 0 ? place.toString() : place + "/" + tree(item);
    }

    private static String downwards(String path) {
        String parts = Stream.of(path.split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .map(ResultFiles::harmless)
                .collect(Collectors.joining("/"));
        if (parts.isEmpty()) {
            return path.isEmpty() ? "\\empty" : harmless(path);
        }
        return path.endsWith("/") ? parts + "/" : parts;
    }

    /** Columns come in the order of their names: first by the number that a name starts with, and then as text. */
    private String tree(Item item) {
        if (item.values().isEmpty()) {
            return "1/\\0noarg/";
        }
        return IntStream.range(0, item.values().size())
                .boxed()
                .sorted(Comparator.comparingDouble((Integer k) -> leadingNumber(name(k)))
                        .thenComparing(this::name))
                .map(k -> harmless(name(k)) + "/" + harmless(item.values().get(k)) + "/")
                .collect(Collectors.joining());
    }

    private String name(int column) {
        return column < names.size() ? names.get(column) : Integer.toString(column + 1);
    }

    private static double leadingNumber(String name) {
        Matcher number = NUMBER.matcher(name);
        return number.lookingAt() ? Double.parseDouble(number.group()) : 0;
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
