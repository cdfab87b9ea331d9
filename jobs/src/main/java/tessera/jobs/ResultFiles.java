package tessera.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.comm.TesseraException;
import tessera.io.file.FileFailure;
import tessera.jobs.shell.ByteStrings;
import tessera.jobs.shell.Item;
import tessera.jobs.shell.Placeholder;

/**
 * Stores jobs' output as GNU Parallel does: in {@code FOLDER/1/value/2/value/stdout}, or at a name
 * with placeholders, where a value's slashes make folders. No value can lead upwards or to the root, and no job
 * can overwrite the files of another.
 */
final class ResultFiles {
    private static final int LONGEST_NAME = 200;
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private final String pattern;

    /** The job that each file belongs to. */
    private final Map<String, Long> owners = new HashMap<>();

    /** A job's three files. */
    private record Place(Path out, Path err, Path seq) {
        static Place of(String name) {
            return name.endsWith("/")
                    ? new Place(Path.of(name + "stdout"), Path.of(name + "stderr"), Path.of(name + "seq"))
                    : new Place(Path.of(name), Path.of(name + ".err"), Path.of(name + ".seq"));
        }

        List<Path> files() {
            return List.of(out, err, seq);
        }
    }

    ResultFiles(String pattern) {
        this.pattern = ByteStrings.of(pattern);
    }

    /**
     * Takes an item's files for it, and returns false if another job has one of them. Items reserve in order, so the winner
     * does not depend on which job ends first.
     */
    boolean reserve(Item item) {
        return claim(Place.of(place(item)).files(), item).isEmpty();
    }

    /** Returns the other job that owns one of the files, if there is one. */
    private Optional<Long> claim(List<Path> files, Item item) {
        List<String> names =
                files.stream().map(file -> file.normalize().toString()).toList();
        Optional<Long> rival = names.stream()
                .map(name -> owners.getOrDefault(name, item.number()))
                .filter(owner -> owner != item.number())
                .findFirst();
        if (rival.isEmpty()) {
            names.forEach(name -> owners.put(name, item.number()));
        }
        return rival;
    }

    /** Whether a run has stored all of the item's output. The file with the job's number is written last. */
    boolean isComplete(Item item) {
        return Files.exists(Place.of(place(item)).seq);
    }

    /** Writes a job's files, or throws a {@link TesseraException}. */
    void store(Item item, OutputBuffer out, OutputBuffer err) {
        Place place = Place.of(place(item));
        try {
            requireOwn(place.files(), item, place);
            if (Files.exists(place.out)) {
                // A link, or a file system that ignores case, gives a file several names.
                requireOwn(List.of(place.out.toRealPath()), item, place);
            }
            requireNoInput(place, item);
            Path parent = place.out.getParent();
            if (parent != null) {
                Files.createDirectories(parent);
            }
            Files.deleteIfExists(place.seq);
            write(out, place.out);
            write(err, place.err);
            Files.writeString(place.seq, Long.toString(item.number()), UTF_8);
            owners.put(place.out.toRealPath().toString(), item.number());
        } catch (IOException e) {
            throw FileFailure.writing(e instanceof FileSystemException refusal ? refusal.getFile() : place.out, e);
        }
    }

    private void requireOwn(List<Path> files, Item item, Place place) {
        Optional<Long> rival = claim(files, item);
        if (rival.isPresent()) {
            throw new TesseraException("Its place, " + place.out + ", belongs to job " + rival.get()
                    + ". Put {#} in the name to keep the jobs apart.");
        }
    }

    private static void requireNoInput(Place place, Item item) throws IOException {
        for (Path file : place.files()) {
            for (String value : Files.isRegularFile(file) ? item.values() : List.<String>of()) {
                var input = new File(ByteStrings.text(value));
                if (input.isFile() && Files.isSameFile(input.toPath(), file)) {
                    throw new TesseraException("It would replace " + file + ", which is the job's own item.");
                }
            }
        }
    }

    private static void write(OutputBuffer bytes, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            bytes.writeTo(out);
        }
    }

    private String place(Item item) {
        var place = new StringBuilder();
        int copied = 0;
        for (int at = 0; at < pattern.length(); at++) {
            Optional<Placeholder> found = Placeholder.at(pattern, at, item.header());
            if (found.isPresent()) {
                String value = String.join(" ", found.get().words(item));
                place.append(ByteStrings.text(pattern.substring(copied, at)));
                copied = at + found.get().length();
                boolean wholePart = (at == 0 || pattern.startsWith("/", at - 1)) && pattern.startsWith("/", copied);
                boolean noFolder = found.get().change().equals("//") && value.equals(".");
                place.append(wholePart && noFolder ? value : relativePath(value));
                at = copied - 1;
            }
        }
        place.append(ByteStrings.text(pattern.substring(copied)));
        return copied > 0 ? place.toString() : place + "/" + tree(item);
    }

    /** A value as a path that stays below the place where it is put. */
    private static String relativePath(String path) {
        String parts = Stream.of(path.split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .map(ResultFiles::fileName)
                .collect(Collectors.joining("/"));
        if (parts.isEmpty()) {
            return path.isEmpty() ? "\\empty" : fileName(path);
        }
        return path.endsWith("/") ? parts + "/" : parts;
    }

    private static String tree(Item item) {
        return item.rows().isEmpty()
                ? "1/\\0noarg/"
                : item.rows().stream().map(row -> tree(row, item.header())).collect(Collectors.joining());
    }

    /** Columns come in the order of their names: first by the number that a name starts with, and then as text. */
    private static String tree(List<String> row, List<String> header) {
        Function<Integer, String> name = k -> k < header.size() ? header.get(k) : Integer.toString(k + 1);
        return IntStream.range(0, row.size())
                .boxed()
                .sorted(Comparator.comparing(name.andThen(ResultFiles::leadingNumber))
                        .thenComparing(name))
                .map(k -> fileName(name.apply(k)) + "/" + fileName(row.get(k)) + "/")
                .collect(Collectors.joining());
    }

    private static double leadingNumber(String name) {
        Matcher number = NUMBER.matcher(name);
        return number.lookingAt() ? Double.parseDouble(number.group()) : 0;
    }

    /** A value as the name of one file, with the escapes that GNU Parallel uses. */
    private static String fileName(String raw) {
        String name = raw.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\0", "\\0")
                .replace("/", "\\_");
        if (name.equals(".") || name.equals("..")) {
            return "\\" + name;
        }
        if (name.length() <= LONGEST_NAME
                && ByteStrings.of(ByteStrings.text(name)).equals(name)) {
            return ByteStrings.text(name);
        }
        String ascii = name.chars()
                .mapToObj(octet -> octet < 0x80
                        ? Character.toString(octet)
                        : "\\x" + HexFormat.of().toHexDigits((byte) octet))
                .collect(Collectors.joining());
        return ascii.length() <= LONGEST_NAME
                ? ascii
                : ascii.substring(0, LONGEST_NAME) + "\\-" + UUID.nameUUIDFromBytes(ByteStrings.bytes(raw));
    }
}
