package tessera.dmat.local;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The OpenBLAS on the class path, as a file that can be loaded. If it is inside a jar it is unpacked into a folder of
 * this process's own, which goes again once the library is loaded: ranks cannot race over it, and no other user can
 * plant code there.
 */
final class BundledOpenBlas implements AutoCloseable {
    private static final String LIBRARY = "libopenblas.so.0";
    private static final List<String> FILES = List.of(LIBRARY, "libgfortran.so.5", "libgcc_s.so.1", "libquadmath.so.0");

    private final Path folder;
    private final boolean temporary;

    private BundledOpenBlas(Path folder, boolean temporary) {
        this.folder = folder;
        this.temporary = temporary;
    }

    static boolean exists() {
        return resource(LIBRARY) != null;
    }

    static BundledOpenBlas open() throws IOException {
        URL library = resource(LIBRARY);
        if (library != null && library.getProtocol().equals("file")) {
            return new BundledOpenBlas(Path.of(URI.create(library.toString())).resolveSibling(""), false);
        }
        var unpacked = new BundledOpenBlas(Files.createTempDirectory("tessera-blas"), true);
        try {
            unpacked.unpack();
        } catch (IOException e) {
            unpacked.close();
            throw e;
        }
        return unpacked;
    }

    Path library() {
        return folder.resolve(LIBRARY);
    }

    private void unpack() throws IOException {
        for (String name : FILES) {
            URL source = resource(name);
            if (source != null) {
                try (InputStream in = source.openStream()) {
                    Files.copy(in, folder.resolve(name));
                }
            }
        }
    }

    private static @Nullable URL resource(String name) {
        String platform = switch (System.getProperty("os.name") + " " + System.getProperty("os.arch")) {
            case "Linux amd64" -> "linux-x86_64";
            case "Linux aarch64" -> "linux-arm64";
            default -> "none";
        };
        return BundledOpenBlas.class.getResource("/org/bytedeco/openblas/" + platform + "/" + name);
    }

    @Override
    public void close() throws IOException {
        if (temporary) {
            for (String name : FILES) {
                Files.deleteIfExists(folder.resolve(name));
            }
            Files.delete(folder);
        }
    }
}
