package tessera.dmat.kernel;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The OpenBLAS that comes with Tessera, as a file that can be loaded. A Maven project has it on the class path, and it is
 * unpacked into a folder of this process's own, which goes again once the library is loaded: ranks cannot race over it,
 * and no other user can plant code there. An installation has it unpacked already, in {@code native} beside this jar.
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
        return resource(LIBRARY) != null || installed().isPresent();
    }

    static BundledOpenBlas open() throws IOException {
        if (resource(LIBRARY) == null) {
            return new BundledOpenBlas(installed().orElseThrow(), false);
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

    /** On the module path, {@link Class#getResource} would look in this module alone. */
    private static @Nullable URL resource(String name) {
        return BundledOpenBlas.class.getClassLoader().getResource(platformFolder() + "/" + name);
    }

    /** This asks the class loader, since the ahead-of-time cache keeps a code source from before the jar was moved. */
    private static Optional<Path> installed() {
        String self = String.valueOf(BundledOpenBlas.class.getResource("BundledOpenBlas.class"));
        if (!self.startsWith("jar:file:")) {
            return Optional.empty();
        }
        Path jar = Path.of(URI.create(self.substring("jar:".length(), self.lastIndexOf("!/"))));
        return Optional.of(jar.resolveSibling("native").resolve(platformFolder()))
                .filter(folder -> Files.exists(folder.resolve(LIBRARY)));
    }

    private static String platformFolder() {
        String platform = switch (System.getProperty("os.name") + " " + System.getProperty("os.arch")) {
            case "Linux amd64" -> "linux-x86_64";
            case "Linux aarch64" -> "linux-arm64";
            default -> "none";
        };
        return "org/bytedeco/openblas/" + platform;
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
