package tessera.jobs.apply;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.jobs.process.ScratchFolder;
import tessera.table.Table;

/**
 * The scratch file with the CSV that a run printed, for what needs a second look at it.
 *
 * @param header its header line, with a character for each byte
 */
record CsvOutput(Path file, ReadOptions options, String header) {
    Table readAsText(Communicator alone, List<String> names) {
        return Tables.read(alone, file, options.withColumns(names).withCategories(names));
    }

    /** Whether any other line is the same as the header, byte for byte. */
    boolean repeatsHeader() {
        try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
            return lines.filter(header::equals).count() > 1;
        } catch (IOException e) {
            throw ScratchFolder.failure(e);
        }
    }
}
