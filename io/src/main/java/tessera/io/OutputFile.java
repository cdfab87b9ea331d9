package tessera.io;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import tessera.comm.Cleanup;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.io.file.ChunkStream;
import tessera.io.file.FileFailure;

/**
 * A file that all ranks write at once, and that appears whole or not at all. The bytes go to a hidden file in the same
 * folder, which takes the target's name in one step after every rank has forced its bytes to the disk.
 */
public final class OutputFile implements Output {
    private static final int MOST_LINKS = 40;

    private final Communicator world;
    private final Path target;
    private final Path draft;
    private long appended;

    private OutputFile(Communicator world, Path target, Path draft) {
        this.world = world;
        this.target = target;
        this.draft = draft;
    }

    /**
     * Writes a file, or replaces it. Collective. If {@code body} throws or a rank dies, an earlier file stays as it was.
     * A device or a pipe, such as /dev/stdout, cannot be replaced, and is written as a stream.
     *
     * @param body runs on every rank, and may communicate; what it throws, it must throw on all of them
     */
    public static void write(Communicator world, Path target, Consumer<Output> body) {
        if (world.decideOnRoot(() -> isSpecial(target))) {
            OrderedStream.write(world, target, body);
            return;
        }
        List<String> paths = world.decideOnRoot(() -> prepare(target));
        var file = new OutputFile(world, target, Path.of(paths.get(1)));
        Cleanup cleanup = world.deleteOnFailure(file.draft);
        try {
            body.accept(file);
            world.agree(file::force);
            world.onRoot(() -> file.commit(Path.of(paths.get(0))));
        } finally {
            file.discard();
            cleanup.close();
        }
    }

    /** Writes a file of which rank 0 has all the content, such as a report, in the same safe way. Collective. */
    public static void writeOnRoot(Communicator world, Path target, Part content) {
        write(world, target, output -> output.append(world.rank() == 0 ? content : _ -> {}));
    }

    /** Refuses a target that {@link #write} could not create, so that a long run can fail at its start. Collective. */
    public static void check(Communicator world, Path target) {
        world.onRoot(() -> {
            if (!isSpecial(target)) {
                new OutputFile(world, target, Path.of(prepare(target).get(1))).discard();
            }
        });
    }

    @Override
    public OutputFile file() {
        return this;
    }

    /**
     * Lets every rank write to the file through a channel of its own, at positions that it has worked out. Collective;
     * {@code writer} must not communicate.
     */
    public void writeAtPositions(PositionalWriter writer) {
        world.agree(() -> {
            try (FileChannel channel = openDraft()) {
                writer.writeTo(channel);
            } catch (IOException e) {
                throw FileFailure.writing(target, e);
            }
        });
    }

    /** What one rank writes at positions of its choice. */
    @FunctionalInterface
    public interface PositionalWriter {
        void writeTo(FileChannel channel) throws IOException;
    }

    /**
     * Rank 0 knows where its part starts, and writes it in place. The others learn that only when the parts before theirs
     * are written, so each writes a temporary file and then copies it in.
     */
    @Override
    public long append(Part part) {
        try (FileChannel mine = world.agree(this::openForPart)) {
            long base = world.rank() == 0 ? appended : 0;
            long length = world.agree(() -> writePart(part, mine, base));
            long start = appended + world.exclusiveScan(length, Op.SUM);
            appended += world.allreduce(length, Op.SUM);
            writeAtPositions(channel -> {
                channel.position(start);
                for (long done = 0; world.rank() > 0 && done < length; ) {
                    done += mine.transferTo(done, length - done, channel);
                }
            });
            return start;
        } catch (IOException e) {
            throw FileFailure.writing(target, e);
        }
    }

    private FileChannel openForPart() {
        try {
            if (world.rank() == 0) {
                return openDraft();
            }
            Path side = draft.resolveSibling(draft.getFileName() + "." + world.rank());
            return FileChannel.open(side, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw FileFailure.writing(target, e);
        }
    }

    private long writePart(Part part, FileChannel channel, long start) {
        try {
            channel.position(start);
            try (OutputStream out = new ChunkStream((bytes, length) -> {
                for (var buffer = ByteBuffer.wrap(bytes, 0, length); buffer.hasRemaining(); ) {
                    channel.write(buffer);
                }
            })) {
                part.writeTo(out);
            }
            return channel.position() - start;
        } catch (IOException e) {
            throw FileFailure.writing(target, e);
        }
    }

    private FileChannel openDraft() throws IOException {
        try {
            return FileChannel.open(draft, WRITE);
        } catch (NoSuchFileException e) {
            throw new TesseraException(
                    "Cannot write " + target + ": rank " + world.rank()
                            + " does not see the file that rank 0 made. Write to a folder that all ranks share.",
                    e);
        }
    }

    private static boolean isSpecial(Path target) {
        // /dev/stdout is a link to whatever the shell opened, which may be a file that it appends to.
        Path absolute = target.toAbsolutePath().normalize();
        return absolute.startsWith("/dev/stdout")
                || absolute.startsWith("/dev/stderr")
                || absolute.startsWith("/dev/fd")
                || (Files.exists(target) && !Files.isRegularFile(target) && !Files.isDirectory(target));
    }

    /** Creates the draft, and returns the path to replace (that of a link's target) and the draft's. */
    private static List<String> prepare(Path target) {
        if (Files.isDirectory(target)) {
            throw new TesseraException("Cannot write " + target + ": it is a folder. Give the name of a file.");
        }
        try {
            Path real = target.toAbsolutePath();
            for (int links = 0; links < MOST_LINKS && Files.isSymbolicLink(real); links++) {
                real = real.resolveSibling(Files.readSymbolicLink(real));
            }
            if (real.getParent() != null && !Files.isDirectory(real.getParent())) {
                throw new TesseraException("Cannot write " + target + ": there is no folder " + real.getParent() + ".");
            }
            if (Files.exists(real) && !Files.isWritable(real)) {
                throw new AccessDeniedException(real.toString());
            }
            Path draft = Files.createFile(real.resolveSibling(
                    ".tessera-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part"));
            var earlier = Files.getFileAttributeView(real, PosixFileAttributeView.class);
            if (earlier != null && Files.exists(real)) {
                copyAccess(earlier.readAttributes(), draft);
            }
            return List.of(real.toString(), draft.toString());
        } catch (IOException e) {
            throw FileFailure.writing(target, e);
        }
    }

    /** The group's permissions are kept only with the group, since they would otherwise open the file to another. */
    private static void copyAccess(PosixFileAttributes earlier, Path draft) throws IOException {
        var permissions = new HashSet<>(earlier.permissions());
        var view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
        try {
            if (!view.readAttributes().group().equals(earlier.group())) {
                view.setGroup(earlier.group());
            }
        } catch (FileSystemException _) {
            permissions.removeAll(PosixFilePermissions.fromString("---rwx---"));
        }
        view.setPermissions(permissions);
    }

    /** A network file system may report a full disk only now, and keeps each node's bytes in that node's cache. */
    private void force() {
        try (FileChannel channel = openDraft()) {
            channel.force(true);
        } catch (IOException e) {
            throw FileFailure.writing(target, e);
        }
    }

    private void commit(Path real) {
        try {
            Files.move(draft, real, ATOMIC_MOVE);
        } catch (IOException e) {
            throw FileFailure.writing(target, e);
        }
    }

    private void discard() {
        try {
            Files.deleteIfExists(draft);
        } catch (IOException _) {
            // A hidden leftover does no harm, and the failure that led here is the one to report.
        }
    }
}
