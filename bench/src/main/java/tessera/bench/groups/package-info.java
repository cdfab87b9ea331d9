/** Benchmarks of many small jobs: functions of groups, a fit for each group, and commands. */
@NullMarked
package tessera.bench.groups;

import org.jspecify.annotations.NullMarked;
