package tessera.io;

import java.util.Optional;

/**
 * How to write a table.
 *
 * @param format the extension of the format to write; by default that of the file's name, or csv if there is none
 * @param header whether CSV starts with the column names
 */
public record WriteOptions(Optional<String> format, boolean header) {
    public static final WriteOptions DEFAULTS = new WriteOptions(Optional.empty(), true);

    public WriteOptions withFormat(String extension) {
        return new WriteOptions(Optional.of(extension), header);
    }

    public WriteOptions withoutHeader() {
        return new WriteOptions(format, false);
    }
}
