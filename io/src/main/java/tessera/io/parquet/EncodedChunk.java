package tessera.io.parquet;

import dev.hardwood.metadata.ColumnMetaData;
import java.nio.ByteBuffer;

/** The pages of one column in one row group, and their description, which counts positions from the first page. */
record EncodedChunk(ByteBuffer pages, ColumnMetaData metadata) {}
