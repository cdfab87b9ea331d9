package tessera.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.file.FileFailure;
import tessera.table.TextColumn;

/**
 * The files that a path stands for: itself, those in a folder, or those that a glob matches, in the order of their names.
 *
 * @param base the folder below which sub-folders may be named {@code key=value}
 */
record InputFiles(Path base, List<Input> files) {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    /** {@code FILE.h5:/group/name}. A path drops a slash at its end, so the root group is an empty member. */
    private static final Pattern WITH_MEMBER = Pattern.compile("(?is)(.*?\\.(?:h5|hdf5|he5|nc|nc4)):(.*)");

    /** Hidden files, Spark's markers, a spreadsheet's lock files and notes for people. */
    private static final Pattern NOT_DATA =
            Pattern.compile("(?is)([._]|~\\$).*|(readme|licen[cs]e)(\\.(txt|md|rst|html?|pdf|docx?))?");

    /** Rank 0 looks, so that all ranks work from one list. Collective. */
    static InputFiles find(Communicator world, Path path) {
        Matcher parts = WITH_MEMBER.matcher(path.toString());
        boolean hasMember = parts.matches() && world.decideOnRoot(() -> !Files.exists(path));
        String member = hasMember ? parts.group(2) : "";
        List<String> shared = world.decideOnRoot(() -> {
            List<String> listing = new ArrayList<>();
            InputFiles found = find(hasMember ? Path.of(parts.group(1)) : path);
            listing.add(found.base.toString());
            found.files.forEach(file -> listing.addAll(List.of(file.path().toString(), Long.toString(file.size()))));
            return listing;
        });
        return new InputFiles(
                Path.of(shared.getFirst()),
                IntStream.range(0, shared.size() / 2)
                        .mapToObj(i -> new Input(
                                Path.of(shared.get(2 * i + 1)), Long.parseLong(shared.get(2 * i + 2)), member))
                        .toList());
    }

    /** The files as this rank sees them. */
    static List<Path> list(Path path) {
        Matcher parts = WITH_MEMBER.matcher(path.toString());
        Path file = parts.matches() && !Files.exists(path) ? Path.of(parts.group(1)) : path;
        return find(file).files.stream().map(Input::path).toList();
    }

    private static InputFiles find(Path path) {
        try {
            if (path.toString().equals(Tables.STANDARD_STREAM)) {
                return new InputFiles(path, List.of(new Input(path, Input.STREAM)));
            }
            if (Files.isDirectory(path)) {
                return of(path, filesIn(path), "The folder " + path + " holds no data files.");
            }
            if (!Files.exists(path) && WILDCARD.matcher(path.toString()).find()) {
                return matching(path);
            }
            long size = Files.size(path);
            return new InputFiles(path, List.of(new Input(path, Files.isRegularFile(path) ? size : Input.STREAM)));
        } catch (IOException e) {
            throw FileFailure.reading(path, e);
        } catch (UncheckedIOException e) {
            throw FileFailure.reading(path, Objects.requireNonNull(e.getCause()));
        } catch (PatternSyntaxException e) {
            throw new TesseraException(
                    "There is no file " + path + ", and as a pattern it is malformed: " + e.getDescription() + ".", e);
        }
    }

    private static InputFiles matching(Path glob) throws IOException {
        Path base = glob.isAbsolute() ? glob.getRoot() : Path.of("");
        int fixed = 0;
        while (fixed < glob.getNameCount() - 1 && Files.isDirectory(base.resolve(glob.getName(fixed)))) {
            base = base.resolve(glob.getName(fixed++));
        }
        Path pattern = glob.subpath(fixed, glob.getNameCount());
        int depth = pattern.toString().contains("**") ? Integer.MAX_VALUE : pattern.getNameCount();
        var files = new ArrayList<Path>();
        // In shells and in Python, **/ also stands for no folder at all.
        PathMatcher deep = glob.getFileSystem().getPathMatcher("glob:" + pattern);
        PathMatcher flat =
                glob.getFileSystem().getPathMatcher("glob:" + pattern.toString().replaceAll("(^|/)\\*\\*/", "$1"));
        for (Path match : entries(base, depth, entry -> deep.matches(entry) || flat.matches(entry))) {
            files.addAll(filesIn(match));
        }
        return of(base, files, "No file matches " + glob + ".");
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        return Files.isDirectory(folder)
                ? entries(folder, Integer.MAX_VALUE, _ -> true).stream()
                        .filter(entry -> !Files.isDirectory(entry))
                        .toList()
                : List.of(folder);
    }

    private static List<Path> entries(Path folder, int depth, PathMatcher wanted) throws IOException {
        try (Stream<Path> entries = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
            return entries.skip(1)
                    .filter(entry -> isData(folder.relativize(entry)) && wanted.matches(folder.relativize(entry)))
                    .toList();
        }
    }

    private static boolean isData(Path relative) {
        return IntStream.range(0, relative.getNameCount())
                .mapToObj(i -> relative.getName(i).toString())
                .noneMatch(name -> NOT_DATA.matcher(name).matches() && !name.contains("="));
    }

    private static InputFiles of(Path base, List<Path> paths, String ifNone) {
        if (paths.isEmpty()) {
            throw new TesseraException(ifNone);
        }
        return new InputFiles(
                base,
                paths.stream()
                        .distinct()
                        .sorted(Comparator.comparing(Path::toString, TextColumn.ORDER))
                        .map(InputFiles::sized)
                        .toList());
    }

    private static Input sized(Path file) {
        try {
            return new Input(file, Files.size(file));
        } catch (IOException e) {
            throw FileFailure.reading(file, e);
        }
    }
}
