package tessera.io;

import java.util.Optional;

/**
 * How to write a table.
 *
 * @param format the extension of the format to write; by default that of the file's name, or csv if there is none
 * @param header whether CSV starts with the column names
 * @param compression for Parquet snappy (the default), zstd, gzip, lz4 or none; for Arrow none (the default), lz4 or zstd
 */
public record WriteOptions(Optional<String> format, boolean header, Optional<String> compression) {
    public static final WriteOptions DEFAULTS = new WriteOptions(Optional.empty(), true);

    public WriteOptions(Optional<String> format, boolean header) {
        this(format, header, Optional.empty());
    }

    public WriteOptions withFormat(String extension) {
        return new WriteOptions(Optional.of(extension), header, compression);
    }

    public WriteOptions withoutHeader() {
        return new WriteOptions(format, false, compression);
    }

    public WriteOptions withCompression(String codec) {
        return new WriteOptions(format, header, Optional.of(codec));
    }
}
