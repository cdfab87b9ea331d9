package tessera.launch.start;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tessera.comm.TesseraException;
import tessera.table.text.Excerpt;

/** Reads the hosts for MPJ Express from a file in the forms that MPI and batch systems write. */
final class HostFile {
    /** A name or an IPv4 address, then what MPICH, Open MPI or Grid Engine may say about its slots. */
    private static final Pattern LINE = Pattern.compile("(\\w[\\w.-]*)(:\\d+)?(\\h+(\\d+(\\h.*)?|[\\w-]+\\h*=.*))?");

    private HostFile() {}

    /** Each host once, in order. */
    static List<String> read(Path file) throws IOException {
        List<String> lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
        Set<String> hosts = new LinkedHashSet<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replaceAll("^[\uFEFF\\h]+|\\h*(#.*)?$", "");
            Matcher host = LINE.matcher(line);
            if (host.matches()) {
                hosts.add(host.group(1));
            } else if (!line.isEmpty()) {
                throw new TesseraException("Line " + (i + 1) + " of " + file + " is not the name of one host: '"
                        + Excerpt.of(line) + "'. Write a host on each line, in UTF-8, and start comments with #.");
            }
        }
        if (hosts.isEmpty()) {
            throw new TesseraException(file + " names no host.");
        }
        return List.copyOf(hosts);
    }
}
