package tessera.dmat;

/** The entry of a matrix at a global row and column, both from 0. */
@FunctionalInterface
public interface EntryFunction {
    double at(long i, long j);
}
