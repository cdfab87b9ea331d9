package tessera.bench.sweep;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import tessera.comm.Communicator;
import tessera.comm.Spmd;

/** Data that both sides read. The writer fills a folder, on two ranks, and the name says what shape they have. */
record Input(String name, boolean large, BiConsumer<Communicator, Path> writer) {
    /** The folder, which is written unless an earlier run left it. */
    Path folder(Path data) throws IOException {
        Path folder = data.resolve("sweep").resolve(name.replaceAll("\\W+", "-"));
        if (!Files.exists(folder)) {
            Path draft = Files.createTempDirectory(Files.createDirectories(data.resolve("sweep")), "draft");
            Spmd.local(2, world -> {
                writer.accept(world, draft);
                return draft;
            });
            Files.move(draft, folder);
        }
        return folder;
    }

    /** Whether {@code BENCH_INPUTS} leaves this one in. */
    boolean chosen() {
        return SweepRace.pattern("BENCH_INPUTS").matcher(name).find();
    }
}
