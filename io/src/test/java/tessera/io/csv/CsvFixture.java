package tessera.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.table.Table;

/** Reads files on several rank counts, and shows a table as lines: "name:type|..." and then "value|..." for each row. */
abstract class CsvFixture {
    static final ReadOptions DEFAULTS = ReadOptions.DEFAULTS;
    static final int[] RANK_COUNTS = {1, 2, 3, 7};
    static final String REFUSED = "refused: ";

    @TempDir
    Path folder;

    Path file(String text) {
        return file("data.csv", text.getBytes(UTF_8));
    }

    Path file(String name, byte[] bytes) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.write(folder.resolve(name), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The table, or the message that every rank was refused with. */
    static String outcome(Path path, int ranks, ReadOptions options) {
        List<List<String>> parts = Spmd.local(ranks, world -> {
            try {
                return lines(Tables.read(world, path, options));
            } catch (TesseraException e) {
                return List.of(REFUSED + e.getMessage());
            }
        });
        var lines = new ArrayList<>(List.of(parts.getFirst().getFirst()));
        for (List<String> part : parts) {
            assertEquals(lines.getFirst(), part.getFirst(), "Ranks disagree");
            lines.addAll(part.subList(1, part.size()));
        }
        return String.join("\n", lines);
    }

    /** The outcome, which must be the same on any number of ranks. */
    static String outcome(Path path, ReadOptions options) {
        String first = outcome(path, 1, options);
        for (int i = 1; i < RANK_COUNTS.length; i++) {
            assertEquals(first, outcome(path, RANK_COUNTS[i], options), "On " + RANK_COUNTS[i] + " ranks");
        }
        return first;
    }

    static List<String> lines(Table table) {
        var lines = new ArrayList<String>();
        lines.add(table.names().stream()
                .map(name -> name + ":" + table.column(name).type())
                .collect(Collectors.joining("|")));
        IntStream.range(0, table.localRowCount())
                .forEach(row -> lines.add(table.columns().stream()
                        .map(column -> Objects.requireNonNullElse(column.text(row), "?"))
                        .collect(Collectors.joining("|"))));
        return lines;
    }

    void assertReads(String expected, String text) {
        assertReads(expected, text, DEFAULTS);
    }

    void assertReads(String expected, String text, ReadOptions options) {
        assertEquals(expected, outcome(file(text), options), text);
    }

    void assertRefused(String text, String... phrases) {
        assertRefused(file(text), DEFAULTS, phrases);
    }

    static void assertRefused(Path path, ReadOptions options, String... phrases) {
        assertSays(outcome(path, options), phrases);
    }

    static void assertSays(String outcome, String... phrases) {
        assertTrue(outcome.startsWith(REFUSED), outcome);
        for (String phrase : phrases) {
            assertTrue(outcome.contains(phrase), () -> "No '" + phrase + "' in: " + outcome);
        }
    }
}
