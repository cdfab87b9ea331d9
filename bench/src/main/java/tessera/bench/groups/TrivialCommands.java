package tessera.bench.groups;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tessera.bench.harness.Benchmark;
import tessera.bench.harness.Program;
import tessera.bench.harness.Race;

/** 2,000 times {@code echo}, two at a time, against GNU Parallel. The JVM's start is counted. */
public final class TrivialCommands implements Benchmark {
    @Override
    public void run(Path data) throws IOException {
        String lines =
                IntStream.rangeClosed(1, 2000).mapToObj(item -> item + "\n").collect(Collectors.joining());
        Path items = Files.writeString(data.resolve("items.txt"), lines);
        Object[] words = {"-k", "-j", 2, "-a", items, "echo"};
        var race = new Race("2,000 commands")
                .add("tessera each", trial(Program.tessera("each", "-n", 2).with(words), lines));
        if (Program.of("parallel", "--version").finds("GNU Parallel")) {
            race.add(
                    "GNU Parallel",
                    trial(Program.of("parallel").with(words).withEnvironment("PARALLEL_SHELL", "bash"), lines));
        }
        // Only a command with shell syntax costs Tessera a new bash for each job. It costs GNU Parallel one anyway.
        race.add(
                "tessera each, with shell syntax",
                trial(Program.tessera("each", "-n", 2).with(words).with("{};"), lines));
        race.run();
    }

    private static DoubleSupplier trial(Program program, String expected) {
        return () -> Race.time(() -> {
            if (!program.output().equals(expected)) {
                throw new IllegalStateException(program.command() + " did not print its items.");
            }
        });
    }
}
