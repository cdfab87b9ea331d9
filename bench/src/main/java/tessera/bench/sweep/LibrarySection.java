package tessera.bench.sweep;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tessera.bench.harness.Program;
import tessera.bench.sweep.Comparison.Timing;

/**
 * Calls of the library, all in one program on two ranks, beside a peer's expressions, all in one script. The script takes a file of
 * the lines that {@link Trial} printed, and prints the seconds and checksum for each. With {@code BENCH_MPI} set, the ranks are
 * Open MPI's.
 *
 * @param trial the class whose main method starts the {@link Trial}
 * @param probe a program that succeeds if the peer is installed
 */
record LibrarySection(Class<?> trial, List<Input> inputs, String peer, Program probe, Program script)
        implements SweepRace.Section {
    @Override
    public List<Comparison> compare(Path data) throws IOException {
        Map<String, Input> folders = new LinkedHashMap<>();
        for (Input input : inputs) {
            if (input.chosen()) {
                folders.put(input.folder(data).toString(), input);
            }
        }
        if (folders.isEmpty() || !probe.finds(peer)) {
            return List.of();
        }
        Program program = Program.run(trial, folders.keySet().toArray()).with("--threads", 1);
        String printed =
                (System.getenv("BENCH_MPI") == null ? program.with("--ranks", 2) : program.underOpenMpi(2)).output();
        List<String> theirs = script.with(Files.writeString(data.resolve("sweep/calls.tsv"), printed))
                .output()
                .lines()
                .toList();

        var rows = new ArrayList<Comparison>();
        for (String line : printed.lines().toList()) {
            String[] ours = line.split("\t", -1);
            rows.add(Comparison.of(
                    ours[1],
                    Objects.requireNonNull(folders.get(ours[0])),
                    peer,
                    timing(theirs.get(rows.size()).split("\t", -1), 0),
                    timing(ours, 4),
                    Double.parseDouble(ours[3])));
        }
        return rows;
    }

    private static Timing timing(String[] fields, int at) {
        return new Timing(Double.parseDouble(fields[at]), Double.parseDouble(fields[at + 1]));
    }
}
