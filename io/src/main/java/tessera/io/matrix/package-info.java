/**
 * The formats that store a matrix: Matrix Market, NumPy's {@code .npy}, and HDF5 with NetCDF-4. Uses {@code comm},
 * {@code grid}, {@code dmat}, {@code table}, {@code io}, {@code io.file} and {@code io.binary}.
 */
@NullMarked
package tessera.io.matrix;

import org.jspecify.annotations.NullMarked;
