package tessera.io.parquet;

import dev.hardwood.metadata.CompressionCodec;
import java.util.List;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.Input;
import tessera.io.Output;
import tessera.io.ReadOptions;
import tessera.io.TableFormat;
import tessera.io.WriteOptions;
import tessera.io.binary.FileKind;
import tessera.io.binary.ParallelReader;
import tessera.table.Table;

/** Apache Parquet. It is written with snappy by default, as Spark, pandas and R do. */
public final class ParquetFormat implements TableFormat {
    @Override
    public List<String> extensions() {
        return List.of("parquet", "pq", "parq");
    }

    @Override
    public List<String> compressions() {
        return List.of("snappy", "zstd", "gzip", "lz4", "none");
    }

    @Override
    public Table read(Communicator world, List<Input> files, ReadOptions options) {
        return new ParallelReader(new FileKind("a Parquet file"), ParquetFile::open).read(world, files, options);
    }

    @Override
    public void write(Table table, Output output, WriteOptions options) {
        if (table.names().isEmpty()) {
            throw new TesseraException("A Parquet file needs at least one column, and the table has none.");
        }
        CompressionCodec codec = switch (options.compression().orElse("snappy")) {
            case "none" -> CompressionCodec.UNCOMPRESSED;
            case "zstd" -> CompressionCodec.ZSTD;
            case "gzip" -> CompressionCodec.GZIP;
            case "lz4" -> CompressionCodec.LZ4_RAW;
            default -> CompressionCodec.SNAPPY;
        };
        new ParquetWriter(table, codec).write(output);
    }
}
