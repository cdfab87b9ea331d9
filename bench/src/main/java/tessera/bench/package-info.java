/** Benchmarks beside peers; not shipped. */
@NullMarked
package tessera.bench;

import org.jspecify.annotations.NullMarked;
