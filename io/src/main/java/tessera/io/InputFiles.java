package tessera.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.comm.text.Phase;
import tessera.io.file.FileFailure;
import tessera.io.file.FileListing;
import tessera.io.file.FileVersion;
import tessera.io.file.ManagedFolders;

/**
 * The files of one input, as rank 0 found them, so that all ranks work from one list.
 *
 * @param base the folder below which sub-folders may be named {@code key=value}
 */
record InputFiles(Path base, List<Input> files) {
    /** {@code FILE.h5:/group/name}. A path drops a slash at its end, so the root group is an empty member. */
    private static final Pattern WITH_MEMBER = Pattern.compile("(?is)(.*?\\.(?:h5|hdf5|he5|nc|nc4)):(.*)");

    /** A path as the user wrote it, taken apart. */
    private record Address(Path path, String member) {
        static Address of(Path given) {
            Matcher parts = WITH_MEMBER.matcher(given.toString());
            return parts.matches() && !Files.exists(given)
                    ? new Address(Path.of(parts.group(1)), parts.group(2))
                    : new Address(given, "");
        }
    }

    /** Whether a path has the form {@code FILE.h5:/member}. */
    static boolean namesMember(Path path) {
        return WITH_MEMBER.matcher(path.toString()).matches();
    }

    /**
     * Runs a reader on the files of a path, and fails if one of them has changed meanwhile. Collective, as is the reader.
     *
     * <p>One rank notes a file's version before any rank opens it, and compares it after all have finished. Whatever they
     * read in between is therefore of that version, in any format and however often they opened the file. The ranks share
     * this work, since a folder may have very many files.
     */
    static <T> T read(Communicator world, Path path, Function<InputFiles, T> reader) {
        if (isStandardInput(path)) {
            return reader.apply(new InputFiles(path, List.of(new Input(path, Input.STREAM))));
        }
        var versions = new ArrayList<FileVersion>();
        InputFiles inputs = find(world, path, versions);
        T result;
        try (var _ = Phase.of("", Phase.Counted.SIZE, inputs.size())) {
            result = reader.apply(inputs);
        } catch (TesseraException e) {
            // A file that changes looks damaged to its reader, and the change is the cause to report.
            requireCurrent(world, versions);
            throw e;
        }
        requireCurrent(world, versions);
        return result;
    }

    private long size() {
        long size = 0;
        for (Input file : files) {
            size += file.size();
        }
        return size;
    }

    /** The files as this rank sees them. */
    static List<Path> list(Path path) {
        return isStandardInput(path)
                ? List.of(path)
                : List.copyOf(FileListing.of(Address.of(path).path).files());
    }

    /** Also notes the versions of this rank's share of the files: every p-th, of p ranks. */
    private static InputFiles find(Communicator world, Path path, List<FileVersion> versions) {
        List<String> shared = world.decideOnRoot(() -> {
            var address = Address.of(path);
            var listing = FileListing.of(address.path);
            ManagedFolders.refuse(listing);
            List<String> message = new ArrayList<>(List.of(listing.base().toString(), address.member));
            listing.files().forEach(file -> message.add(file.toString()));
            return message;
        });
        Path base = Path.of(shared.get(0));
        List<Path> paths = shared.stream().skip(2).map(Path::of).toList();
        var sizes = new long[paths.size()];
        world.agree(() -> {
            for (int i = world.rank(); i < sizes.length; i += world.size()) {
                FileVersion version = version(paths.get(i));
                versions.add(version);
                sizes[i] = version.path().equals(base) && !version.isRegularFile() ? Input.STREAM : version.size();
            }
        });
        world.allreduce(Slice.of(sizes), Op.SUM);
        return new InputFiles(
                base,
                IntStream.range(0, sizes.length)
                        .mapToObj(i -> new Input(paths.get(i), sizes[i], shared.get(1)))
                        .toList());
    }

    private static FileVersion version(Path file) {
        try {
            return new FileVersion(file);
        } catch (IOException e) {
            throw FileFailure.reading(file, e);
        }
    }

    private static void requireCurrent(Communicator world, List<FileVersion> versions) {
        world.barrier();
        world.agree(() -> {
            for (FileVersion version : versions) {
                if (!version.isCurrent()) {
                    throw new TesseraException(version.path()
                            + " changed while it was being read. Try again when nothing writes to it, or read a copy.");
                }
            }
        });
    }

    private static boolean isStandardInput(Path path) {
        return path.toString().equals(Tables.STANDARD_STREAM);
    }
}
