package tessera.io;

import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * How to write a table. Start from {@link #DEFAULTS}.
 *
 * @param format the extension of the format to write; by default that of the file's name, or csv if there is none
 * @param header whether CSV starts with the column names
 * @param compression for Parquet snappy (the default), zstd, gzip, lz4 or none; for Arrow none (the default), lz4 or zstd
 * @param guardListener is told on every rank how many CSV values were guarded, if any were
 */
public record WriteOptions(
        Optional<String> format,
        boolean header,
        Optional<String> compression,
        Guard guard,
        LongConsumer guardListener) {
    public static final WriteOptions DEFAULTS =
            new WriteOptions(Optional.empty(), true, Optional.empty(), Guard.SPREADSHEETS, _ -> {});

    /** Which text CSV writes behind an apostrophe, which Tessera takes off again when it reads. */
    public enum Guard {
        /** What a spreadsheet would run as a formula, and the text NA. */
        SPREADSHEETS,
        /** Only what would not come back unchanged from a program that copies it: the text NA, and what looks guarded. */
        ROUND_TRIP,
        /** None. The text NA is put in quotes. */
        NONE
    }

    public WriteOptions withFormat(String extension) {
        return new WriteOptions(Optional.of(extension), header, compression, guard, guardListener);
    }

    public WriteOptions withoutHeader() {
        return new WriteOptions(format, false, compression, guard, guardListener);
    }

    public WriteOptions withCompression(String codec) {
        return new WriteOptions(format, header, Optional.of(codec), guard, guardListener);
    }

    public WriteOptions withGuard(Guard other) {
        return new WriteOptions(format, header, compression, other, guardListener);
    }

    public WriteOptions withGuardListener(LongConsumer listener) {
        return new WriteOptions(format, header, compression, guard, listener);
    }
}
