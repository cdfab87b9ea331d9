package tessera.io.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.zip.CRC32C;

/**
 * What a path led to at one moment, from which to tell later whether the file was replaced or written to. Only the
 * process that took it can tell: device and inode numbers differ among the nodes of a cluster, and so do the times of
 * copies on their local disks.
 */
public final class FileVersion {
    /** File times advance in ticks: those of the kernel's clock, or on some file systems whole seconds. */
    private static final Duration FINE_TICK = Duration.ofMillis(20);

    private static final Duration COARSE_TICK = Duration.ofSeconds(2);
    private static final int CHECKED_BYTES = 1 << 20;

    private final Path path;
    private final Map<String, Object> attributes;

    /** A second write within the tick of the first changes no time, so a file that new is also known by its start. */
    private final OptionalLong checksum;

    public FileVersion(Path path) throws IOException {
        this.path = path;
        attributes = attributes(path);
        checksum = isNew() ? OptionalLong.of(checksum(path)) : OptionalLong.empty();
    }

    public Path path() {
        return path;
    }

    public long size() {
        return (Long) attribute("size");
    }

    /** False for a pipe or a device, which has no versions. */
    public boolean isRegularFile() {
        return (Boolean) attribute("isRegularFile");
    }

    /** Whether the path still leads to this version. */
    public boolean isCurrent() {
        if (!isRegularFile()) {
            return true;
        }
        try {
            return attributes.equals(attributes(path))
                    && (checksum.isEmpty() || checksum.getAsLong() == checksum(path));
        } catch (IOException _) {
            return false;
        }
    }

    /** Unix's status time (ctime) also shows a write whose modification time was set back, as by {@code cp -p}. */
    private static Map<String, Object> attributes(Path path) throws IOException {
        String basic = "isRegularFile,fileKey,size,lastModifiedTime";
        if (Files.isRegularFile(path)) {
            // NFS answers from its cache for up to a minute, but asks the server when a file is opened.
            Files.newByteChannel(path).close();
        }
        return Files.readAttributes(
                path,
                path.getFileSystem().supportedFileAttributeViews().contains("unix") ? "unix:ctime," + basic : basic);
    }

    private Object attribute(String name) {
        return Objects.requireNonNull(attributes.get(name));
    }

    private boolean isNew() {
        Instant changed = ((FileTime) attributes.getOrDefault("ctime", attribute("lastModifiedTime"))).toInstant();
        Duration age = Duration.between(changed, Instant.now()).abs();
        boolean wholeSeconds = changed.equals(changed.truncatedTo(ChronoUnit.SECONDS));
        return isRegularFile() && age.compareTo(wholeSeconds ? COARSE_TICK : FINE_TICK) < 0;
    }

    private static long checksum(Path path) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            var sum = new CRC32C();
            sum.update(in.readNBytes(CHECKED_BYTES));
            return sum.getValue();
        }
    }
}
