package tessera.dmat;

/** A new value for the entry at a global row and column, both from 0, given its old one. */
@FunctionalInterface
public interface EntryOperator {
    double at(long i, long j, double value);
}
