package tessera.launch.start;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;

/** The machine that this process runs on. */
public final class Host {
    private Host() {}

    /** Its name, whether or not that resolves to an address; in a container with no network it does not. */
    public static String name() {
        return resolvedName().orElseGet(() -> {
            try (var answer = new ProcessBuilder("uname", "-n").start().getInputStream()) {
                return new String(answer.readAllBytes(), UTF_8).strip();
            } catch (IOException e) {
                return "localhost";
            }
        });
    }

    static Optional<String> resolvedName() {
        try {
            return Optional.of(InetAddress.getLocalHost().getHostName());
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }
}
