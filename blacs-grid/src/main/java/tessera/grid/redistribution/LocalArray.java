package tessera.grid.redistribution;

import tessera.grid.Layout;

/** This rank's part of a matrix in a layout: local entry (i, j) is {@code data[offset + i * rowStep + j * colStep]}. */
@SuppressWarnings("ArrayRecordComponent") // A window on the caller's array, never compared.
public record LocalArray(Layout layout, double[] data, int offset, int rowStep, int colStep) {}
