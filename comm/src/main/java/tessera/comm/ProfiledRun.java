package tessera.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import tessera.comm.job.Settings;
import tessera.comm.message.Strings;
import tessera.comm.profile.ProfileTable;
import tessera.comm.profile.Profiler;
import tessera.comm.profile.Timeline;

/** Runs a program under a {@link Profiler}, and then shows the table or writes the timeline that the settings ask for. */
final class ProfiledRun {
    private ProfiledRun() {}

    static void run(Communicator world, Spmd.Program program, String[] args) throws Exception {
        Optional<Path> trace = Settings.trace();
        if (!Settings.profile() && trace.isEmpty()) {
            program.run(world, args);
            return;
        }
        trace.ifPresent(file -> world.onRoot(() -> requireWritable(file)));
        var profiler = new Profiler(world.local.endpoint.counters);
        world.local.profiler = profiler;
        Runnable end = profiler.begin("whole run", 0);
        program.run(world, args);
        end.run();
        if (Settings.profile()) {
            gather(world, ProfileTable.rows(profiler, world.rank()))
                    .ifPresent(rows -> System.err.print(ProfileTable.join(rows)));
        }
        if (trace.isPresent()) {
            List<String> events =
                    gather(world, Timeline.events(profiler, world.rank())).orElse(List.of());
            world.onRoot(() -> write(trace.get(), events, world));
        }
    }

    /** All ranks' strings, on rank 0. */
    private static Optional<List<String>> gather(Communicator world, List<String> mine) {
        return world.combine(Strings.encode(mine), ProfiledRun::concatenate, 0).map(Strings::decode);
    }

    private static byte[] concatenate(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    private static void requireWritable(Path file) {
        if (Files.isDirectory(file) || !Files.isWritable(file.toAbsolutePath().resolveSibling("."))) {
            throw new TesseraException(
                    "Cannot write the trace " + file + ": it must be a file in a folder that you may write to.");
        }
    }

    private static void write(Path file, List<String> events, Communicator world) {
        Path partial = file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid());
        // Withdrawn only on success, since an error here ends the job.
        Cleanup cleanup = world.deleteOnFailure(partial);
        try {
            Files.writeString(partial, Timeline.join(events), UTF_8);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new TesseraException("Cannot write the trace " + file + ": " + e.getMessage(), e);
        }
        cleanup.close();
    }
}
