package tessera.bench.sweep;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tessera.bench.harness.Program;
import tessera.bench.sweep.Comparison.Timing;

/** Whole commands beside whole processes of a peer, so both times include starting and reading. */
record CommandSection(List<Input> inputs, Function<Path, List<Command>> commandsOn) implements SweepRace.Section {
    /** A process, and how to find the checksum once it has printed its output. */
    record Run(Program program, ToDoubleFunction<String> checksum) {
        /** A process that prints its checksum last. */
        Run(Program program) {
            this(
                    program,
                    output -> Double.parseDouble(output.strip().lines().toList().getLast()));
        }

        /** The median of some turns. */
        Timing time(int turns) {
            return Stream.generate(this::once)
                    .limit(turns)
                    .sorted(Comparator.comparingDouble(Timing::seconds))
                    .toList()
                    .get(turns / 2);
        }

        private Timing once() {
            long start = System.nanoTime();
            String output = program.output();
            return new Timing((System.nanoTime() - start) / 1e9, checksum.applyAsDouble(output));
        }
    }

    /** @param probe a program that succeeds if the peer is installed */
    record Command(String name, Run ours, String peer, Program probe, Run theirs, double tolerance) {}

    @Override
    public List<Comparison> compare(Path data) throws IOException {
        Pattern chosen = SweepRace.pattern("BENCH_OPERATIONS");
        var installed = new HashMap<Program, Boolean>();
        var rows = new ArrayList<Comparison>();
        for (Input input : inputs.stream().filter(Input::chosen).toList()) {
            int turns = input.large() ? 1 : 3;
            for (Command command : commandsOn.apply(input.folder(data))) {
                if (chosen.matcher(command.name()).find()
                        && installed.computeIfAbsent(command.probe(), probe -> probe.finds(command.peer()))) {
                    Timing ours = command.ours().time(turns);
                    rows.add(Comparison.of(
                            command.name(),
                            input,
                            command.peer(),
                            command.theirs().time(turns),
                            ours,
                            command.tolerance()));
                }
            }
        }
        return rows;
    }
}
