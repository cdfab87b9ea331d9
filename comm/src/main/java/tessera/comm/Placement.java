package tessera.comm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tessera.comm.job.Settings;
import tessera.comm.supervision.Neighbour;

/** Where the ranks of a job with several processes live, as one of them sees it. */
final class Placement {
    /** @param cpus the processors that the rank is bound to; ranks with the same ones share its {@code cores} */
    private record Location(String host, long pid, long started, String cpus, int cores, boolean check) {
        List<String> encode() {
            return List.of(host, "" + pid, "" + started, cpus, "" + cores, "" + check);
        }

        static Location decode(List<String> words) {
            return new Location(
                    words.get(0),
                    Long.parseLong(words.get(1)),
                    Long.parseLong(words.get(2)),
                    words.get(3),
                    Integer.parseInt(words.get(4)),
                    Boolean.parseBoolean(words.get(5)));
        }
    }

    final Resources resources;
    final List<Neighbour> neighbours;

    /** Whether some rank of the job has no core of its own. */
    final boolean crowded;

    /** Whether any rank was asked to check the library's collectives, so that all do or none. */
    final boolean check;

    /** Collective. */
    Placement(Communicator world, String host, Settings settings) {
        var process = ProcessHandle.current();
        int cores = Runtime.getRuntime().availableProcessors();
        var mine = new Location(host, process.pid(), started(process), allowedCpus(), cores, settings.check());
        List<Location> locations = world.allgatherStrings(mine.encode()).stream()
                .map(Location::decode)
                .toList();
        List<Location> node = locations.stream()
                .filter(location -> location.host.equals(host))
                .toList();
        int inProcess = (int)
                node.stream().filter(location -> sameProcess(location, mine)).count();
        int sharers = (int) node.stream()
                .filter(location -> location.cpus.equals(mine.cpus))
                .count();
        int nodeCores =
                node.stream().collect(Collectors.toMap(Location::cpus, Location::cores, Math::max)).values().stream()
                        .mapToInt(count -> count)
                        .sum();
        resources = Resources.of(
                settings, inProcess, node.size(), cores / sharers, locations.indexOf(node.getFirst()), nodeCores);
        crowded = world.any(sharers > cores);
        check = locations.stream().anyMatch(Location::check);
        neighbours = IntStream.range(0, locations.size())
                .filter(r -> r != world.rank() && locations.get(r).host.equals(host))
                .boxed()
                .flatMap(r -> visible(locations.get(r)).map(other -> new Neighbour(r, other)).stream())
                .toList();
    }

    private static boolean sameProcess(Location a, Location b) {
        return a.pid == b.pid && a.started == b.started;
    }

    /** In another container, the same number may stand for another process or none. */
    private static Optional<ProcessHandle> visible(Location location) {
        return ProcessHandle.of(location.pid).filter(process -> started(process) == location.started);
    }

    private static long started(ProcessHandle process) {
        return process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
    }

    /** Only Linux binds ranks to processors. */
    private static String allowedCpus() {
        Path status = Path.of("/proc/self/status");
        try {
            return Files.exists(status)
                    ? String.join(
                            "",
                            Files.readAllLines(status).stream()
                                    .filter(line -> line.startsWith("Cpus_allowed_list"))
                                    .toList())
                    : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
