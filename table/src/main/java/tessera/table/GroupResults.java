package tessera.table;

import java.util.List;
import tessera.comm.farm.Failure;

/**
 * What a function made of all groups.
 *
 * @param table the rows that it returned, behind their keys and in key order; distributed
 * @param groups how many groups there were
 * @param failures the groups for which it threw, in key order; replicated
 */
public record GroupResults(Table table, long groups, List<Failure> failures) {}
