/** Files to and from tables and matrices: {@link tessera.io.Tables} and {@link tessera.io.Matrices}. */
// The module to which it exports is built later, and several libraries declare no modules.
@SuppressWarnings({"module", "requires-automatic"})
module tessera.io {
    requires transitive tessera.dmat;
    requires transitive tessera.table;
    requires transitive org.apache.arrow.memory.core;
    requires transitive org.apache.arrow.vector;
    requires ch.randelshofer.fastdoubleparser;
    requires com.fasterxml.jackson.databind;
    requires com.github.luben.zstd_jni;
    requires dev.hardwood.core;
    requires flatbuffers.java;
    requires io.jhdf;
    requires java.logging;
    requires org.apache.arrow.format;
    requires org.lz4.java;

    exports tessera.io;
    exports tessera.io.arrow;
    exports tessera.io.binary to
            tessera.jobs;
    exports tessera.io.csv to
            tessera.jobs;
    exports tessera.io.file to
            tessera.jobs;
    exports tessera.io.ipc to
            tessera.jobs;

    uses tessera.io.TableFormat;

    provides tessera.io.TableFormat with
            tessera.io.csv.CsvFormat,
            tessera.io.matrix.MarketFormat,
            tessera.io.matrix.NpyFormat,
            tessera.io.matrix.Hdf5Format,
            tessera.io.parquet.ParquetFormat,
            tessera.io.ipc.ArrowFormat;
}
