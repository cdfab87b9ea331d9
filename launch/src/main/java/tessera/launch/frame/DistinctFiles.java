package tessera.launch.frame;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tessera.comm.TesseraException;
import tessera.io.Tables;

/** Keeps a command from writing over its own input, or writing two results to one file. */
public final class DistinctFiles {
    private DistinctFiles() {}

    public static void require(List<Path> inputs, List<Path> outputs) {
        var taken = new ArrayList<>(inputs);
        if (outputs.stream().anyMatch(Files::isRegularFile)) {
            inputs.forEach(input -> taken.addAll(filesOf(input)));
        }
        taken.removeIf(input -> input.toString().equals(Tables.STANDARD_STREAM));
        for (Path output : outputs) {
            if (taken.stream().anyMatch(other -> isSame(output, other))) {
                throw new UsageException("Writing " + output
                        + " would replace another file that this command reads or writes. Choose another name.");
            }
            taken.add(output);
        }
    }

    /** An input may be a folder or a glob. If it has no files, reading it will say why. */
    private static List<Path> filesOf(Path input) {
        try {
            return Tables.files(input);
        } catch (TesseraException _) {
            return List.of();
        }
    }

    private static boolean isSame(Path a, Path b) {
        try {
            return Files.isRegularFile(a)
                    ? Files.isSameFile(a, b)
                    : !Files.exists(a)
                            && a.toAbsolutePath()
                                    .normalize()
                                    .equals(b.toAbsolutePath().normalize());
        } catch (IOException absent) {
            return false;
        }
    }
}
