package tessera.io.parquet;

import dev.hardwood.metadata.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * What precedes a page's body in a column chunk.
 *
 * @param headerBytes the length of the header itself
 * @param storedBytes the length of the body in the file
 * @param plainBytes the length of the body once decompressed
 * @param crc the checksum of the stored body, if the writer left one
 */
record PageHeader(
        int headerBytes,
        int storedBytes,
        int plainBytes,
        @Nullable Integer crc,
        Content content) {
    sealed interface Content {}

    sealed interface Data extends Content {
        int rows();

        Encoding encoding();

        default boolean usesDictionary() {
            return encoding() == Encoding.RLE_DICTIONARY || encoding() == Encoding.PLAIN_DICTIONARY;
        }
    }

    /** Its definition levels, which mark the nulls, are compressed with its values. */
    record DataV1(int rows, Encoding encoding, Encoding levelEncoding) implements Data {}

    /** Its first {@code levelBytes} are never compressed. */
    record DataV2(int rows, Encoding encoding, int levelBytes, boolean isCompressed) implements Data {}

    record Dictionary(int entries) implements Content {}

    /** A kind of page that readers pass over. */
    record Other() implements Content {}
}
