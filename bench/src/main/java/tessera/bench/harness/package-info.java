/** Timing, other programs and tables for the benchmarks. Uses nothing of Tessera's. */
@NullMarked
package tessera.bench.harness;

import org.jspecify.annotations.NullMarked;
