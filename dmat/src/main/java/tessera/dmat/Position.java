package tessera.dmat;

/** The global row and column of an entry, both from 0. */
public record Position(long row, long col) {}
