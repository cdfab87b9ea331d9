package tessera.io.file;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import tessera.comm.TesseraException;
import tessera.table.TextColumn;

/** The data files that a path stands for: itself, those in a folder, or those that a glob matches. Does not communicate. */
public final class FileListing {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    /** Hidden files, Spark's markers, a spreadsheet's lock files and notes for people. */
    private static final Pattern NOT_DATA =
            Pattern.compile("(?is)([._]|~\\$)[^=]*|(readme|licen[cs]e)(\\.(txt|md|rst|html?|pdf|docx?))?");

    private final Path base;
    private final List<Path> files = new ArrayList<>();

    /** All the names in each folder that was walked, data or not. */
    private final Map<Path, Set<String>> names = new HashMap<>();

    private FileListing(Path base) {
        this.base = base;
    }

    /** Throws if a folder or a glob has no data files. */
    public static FileListing of(Path path) {
        try {
            if (Files.isDirectory(path)) {
                var listing = new FileListing(path);
                listing.walk(1, _ -> true);
                return listing.sorted("The folder " + path + " holds no data files.");
            }
            if (!Files.exists(path) && WILDCARD.matcher(path.toString()).find()) {
                return matching(path).sorted("No file matches " + path + ".");
            }
            Files.readAttributes(path, BasicFileAttributes.class); // Says why, if there is no such file.
            var listing = new FileListing(path);
            listing.files.add(path);
            return listing;
        } catch (IOException e) {
            throw FileFailure.reading(path, e);
        } catch (PatternSyntaxException e) {
            throw new TesseraException(
                    "There is no file " + path + ", and as a pattern it is malformed: " + e.getDescription() + ".", e);
        }
    }

    /** The file or folder that was named, or the folder in which a glob's wildcards start. */
    public Path base() {
        return base;
    }

    /** In code point order of their paths. */
    public List<Path> files() {
        return files;
    }

    /** Whether the path named one file, and not a folder or a glob. */
    boolean isOneNamedFile() {
        return names.isEmpty();
    }

    /** Whether a folder has an entry. The file system is asked only about folders that were not walked. */
    boolean has(Path folder, String name) {
        Set<String> known = names.get(folder);
        return known != null ? known.contains(name) : Files.exists(folder.resolve(name));
    }

    boolean wasWalked(Path folder) {
        return names.containsKey(folder);
    }

    /** The folder of an entry, which for a bare name is the empty path. */
    static Path folderOf(Path entry) {
        return entry.resolveSibling("");
    }

    static boolean isData(Path entry) {
        return !NOT_DATA.matcher(String.valueOf(entry.getFileName())).matches();
    }

    private static FileListing matching(Path glob) throws IOException {
        Path base = glob.isAbsolute() ? glob.getRoot() : Path.of("");
        int fixed = 0;
        while (fixed < glob.getNameCount() - 1 && Files.isDirectory(base.resolve(glob.getName(fixed)))) {
            base = base.resolve(glob.getName(fixed++));
        }
        Path pattern = glob.subpath(fixed, glob.getNameCount());
        int depth = pattern.toString().contains("**") ? Integer.MAX_VALUE : pattern.getNameCount();
        // In shells and in Python, **/ also stands for no folder at all.
        PathMatcher deep = glob.getFileSystem().getPathMatcher("glob:" + pattern);
        PathMatcher flat =
                glob.getFileSystem().getPathMatcher("glob:" + pattern.toString().replaceAll("(^|/)\\*\\*/", "$1"));
        var listing = new FileListing(base);
        listing.walk(depth, entry -> deep.matches(entry) || flat.matches(entry));
        return listing;
    }

    /** Adds the data files that are wanted, or that are below a wanted folder. Only paths up to a depth can be wanted. */
    private void walk(int depth, PathMatcher wanted) throws IOException {
        var taken = new HashSet<Path>();
        Files.walkFileTree(base, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                if (!folder.equals(base)) {
                    if (take(folder)) {
                        taken.add(folder);
                    } else if (!isData(folder) || base.relativize(folder).getNameCount() >= depth) {
                        return FileVisitResult.SKIP_SUBTREE;
                    }
                }
                names.put(folder, new HashSet<>());
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (take(file)) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path entry, IOException failure) throws IOException {
                if (entry.equals(base)
                        || take(entry)
                        || (isData(entry) && base.relativize(entry).getNameCount() < depth)) {
                    throw failure;
                }
                return FileVisitResult.CONTINUE;
            }

            // Notes an entry's name, and says whether it belongs to the input.
            private boolean take(Path entry) {
                Path folder = folderOf(entry);
                names.computeIfAbsent(folder, _ -> new HashSet<>()).add(String.valueOf(entry.getFileName()));
                return isData(entry) && (taken.contains(folder) || wanted.matches(base.relativize(entry)));
            }
        });
    }

    private FileListing sorted(String ifNone) {
        if (files.isEmpty()) {
            throw new TesseraException(ifNone);
        }
        files.sort(Comparator.comparing(Path::toString, TextColumn.ORDER));
        return this;
    }
}
