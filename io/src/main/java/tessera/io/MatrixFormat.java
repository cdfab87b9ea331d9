package tessera.io;

import java.util.Optional;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;
import tessera.table.Table;

/** A format that stores a matrix. As a table, its columns are named V1, V2 and so on. */
public interface MatrixFormat extends TableFormat {
    /** Reads one file. Collective. Empty if this file is better read as a table first. */
    Optional<DdMatrix> readMatrix(Grid grid, Input file);

    /** Writes a matrix in the form that goes with one of the format's extensions. Collective. */
    void writeMatrix(DdMatrix matrix, Output output, String extension);

    /** Writes a table whose columns all hold numbers as a matrix, piece by piece. Collective. */
    void writeNumbers(Table table, Output output, String extension);

    @Override
    default void write(Table table, Output output, WriteOptions options) {
        writeNumbers(
                table.select(Matrices.columnsOf(table).toArray(String[]::new)),
                output,
                options.format().orElseThrow());
    }
}
