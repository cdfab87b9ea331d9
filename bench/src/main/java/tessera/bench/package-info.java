/** {@code ./build bench}: Tessera beside its peers, on the same data in one run. Each sub-package is one subject. */
@NullMarked
package tessera.bench;

import org.jspecify.annotations.NullMarked;
