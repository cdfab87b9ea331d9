package tessera.io;

import java.util.Optional;

/**
 * How to write a table.
 *
 * @param format the extension of the format to write; by default that of the file's name, or csv if there is none
 * @param header whether CSV starts with the column names
 * @param compression for Parquet snappy (the default), zstd, gzip, lz4 or none; for Arrow none (the default), lz4 or zstd
 * @param forProgram whether CSV goes to a program, which needs no apostrophe before text that a spreadsheet would run
 */
public record WriteOptions(Optional<String> format, boolean header, Optional<String> compression, boolean forProgram) {
    public static final WriteOptions DEFAULTS = new WriteOptions(Optional.empty(), true);

    public WriteOptions(Optional<String> format, boolean header) {
        this(format, header, Optional.empty());
    }

    public WriteOptions(Optional<String> format, boolean header, Optional<String> compression) {
        this(format, header, compression, false);
    }

    public WriteOptions withFormat(String extension) {
        return new WriteOptions(Optional.of(extension), header, compression, forProgram);
    }

    public WriteOptions withoutHeader() {
        return new WriteOptions(format, false, compression, forProgram);
    }

    public WriteOptions withCompression(String codec) {
        return new WriteOptions(format, header, Optional.of(codec), forProgram);
    }

    public WriteOptions toProgram() {
        return new WriteOptions(format, header, compression, true);
    }
}
