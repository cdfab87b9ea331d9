package tessera.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tessera.comm.job.Settings;
import tessera.comm.message.Strings;
import tessera.comm.profile.ProfileTable;
import tessera.comm.profile.Profiler;
import tessera.comm.profile.Timeline;

/** Runs tasks under a {@link Profiler} if the settings ask for it, and then shows the table or writes the timeline. */
final class ProfiledRun {
    private ProfiledRun() {}

    /** Runs a task, and adds it to the rank's profile. Collective. */
    static <T extends @Nullable Object> T record(Communicator world, Spmd.Task<T> task) throws Exception {
        Path trace = Settings.current().trace();
        if (!Settings.current().profile() && trace == null) {
            return task.run(world);
        }
        Profiler profiler = world.local.profiler;
        if (profiler == null) {
            if (trace != null) {
                world.onRoot(() -> target(trace));
            }
            profiler = new Profiler(world.local.endpoint.counters);
            world.local.profiler = profiler;
        }
        Runnable end = profiler.begin("whole run", 0);
        try {
            return task.run(world);
        } finally {
            end.run();
        }
    }

    /** Reports on what was recorded, if anything, and forgets it. Collective. */
    static void report(Communicator world) {
        Profiler profiler = world.local.profiler;
        if (profiler == null) {
            return;
        }
        profiler.close();
        world.local.profiler = null;
        if (Settings.current().profile()) {
            gather(world, ProfileTable.rows(profiler, world.rank()))
                    .ifPresent(rows -> System.err.print(ProfileTable.join(rows)));
        }
        Path trace = Settings.current().trace();
        if (trace != null) {
            List<String> events =
                    gather(world, Timeline.events(profiler, world.rank())).orElse(List.of());
            world.onRoot(() -> write(target(trace), events, world));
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

    /** The file to replace, which is never a link, a device or a pipe. */
    private static Path target(Path file) {
        try {
            Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
            if ((Files.isRegularFile(target) || !Files.exists(target))
                    && Files.isWritable(target.resolveSibling("."))) {
                return target;
            }
        } catch (IOException _) {
            // A pipe has no real path, and is refused like any other thing that is not a file.
        }
        throw new TesseraException(
                "Cannot write the trace " + file + ": it must be a file in a folder that you may write to.");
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
