package tessera.io.csv;

import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tessera.io.Input;
import tessera.io.file.FileBytes;
import tessera.io.file.FileFailure;

/**
 * The whole records of one file that fall to one rank.
 *
 * @param source the file's index among the table's
 * @param spooled the text, if it is not read from the file itself
 */
record InputSplit(
        int source, Input file, @Nullable TextSpan spooled, FileLayout layout, ByteRange range, long firstLine) {
    InputSplit with(ByteRange counted, long line) {
        return new InputSplit(source, file, spooled, layout, counted, line);
    }

    /** Runs an action on the text from the split's start to the end of its file. */
    <T> T read(Function<TextSpan, T> action) {
        return read(file, spooled, text -> action.apply(text.from(text.start() + range.start())));
    }

    /** Runs an action on a file's text. A file is open only that long, since a table may have very many. */
    static <T> T read(Input file, @Nullable TextSpan spooled, Function<TextSpan, T> action) {
        if (spooled != null) {
            return action.apply(spooled);
        }
        try (var bytes = FileBytes.forScanning(file.path(), file.size())) {
            return action.apply(new TextSpan(file.name(), bytes, 0, file.size()));
        } catch (IOException e) {
            throw FileFailure.reading(file.name(), e);
        }
    }
}
