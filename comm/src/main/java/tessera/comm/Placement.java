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
    private record Seat(String host, long pid, long started, String cpus, int cores, boolean check) {
        List<String> encode() {
            return List.of(host, "" + pid, "" + started, cpus, "" + cores, "" + check);
        }

        static Seat decode(List<String> words) {
            return new Seat(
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
    Placement(Communicator world, String host) {
        var process = ProcessHandle.current();
        int cores = Runtime.getRuntime().availableProcessors();
        var mine = new Seat(host, process.pid(), started(process), allowedCpus(), cores, Settings.check());
        List<Seat> seats =
                world.allgatherStrings(mine.encode()).stream().map(Seat::decode).toList();
        List<Seat> node = seats.stream().filter(seat -> seat.host.equals(host)).toList();
        int inProcess =
                (int) node.stream().filter(seat -> sameProcess(seat, mine)).count();
        int sharers =
                (int) node.stream().filter(seat -> seat.cpus.equals(mine.cpus)).count();
        int nodeCores = node.stream().collect(Collectors.toMap(Seat::cpus, Seat::cores, Math::max)).values().stream()
                .mapToInt(count -> count)
                .sum();
        resources = Resources.of(inProcess, node.size(), cores / sharers, seats.indexOf(node.getFirst()), nodeCores);
        crowded = world.any(sharers > cores);
        check = seats.stream().anyMatch(Seat::check);
        neighbours = IntStream.range(0, seats.size())
                .filter(r -> r != world.rank() && seats.get(r).host.equals(host))
                .boxed()
                .flatMap(r -> visible(seats.get(r)).map(other -> new Neighbour(r, other)).stream())
                .toList();
    }

    private static boolean sameProcess(Seat a, Seat b) {
        return a.pid == b.pid && a.started == b.started;
    }

    /** In another container, the same number may stand for another process or none. */
    private static Optional<ProcessHandle> visible(Seat seat) {
        return ProcessHandle.of(seat.pid).filter(process -> started(process) == seat.started);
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
