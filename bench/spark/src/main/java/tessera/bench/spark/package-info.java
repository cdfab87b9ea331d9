/** Spark's side of the benchmarks. Uses nothing of Tessera's. */
@NullMarked
package tessera.bench.spark;

import org.jspecify.annotations.NullMarked;
