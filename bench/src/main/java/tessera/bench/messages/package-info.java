/** Collectives on each transport, beside C on the same MPI. Uses comm and JMH. */
@NullMarked
package tessera.bench.messages;

import org.jspecify.annotations.NullMarked;
