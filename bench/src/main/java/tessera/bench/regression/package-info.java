/** Generalized linear models beside R, scikit-learn and dense dummy columns. Uses the harness and all of Tessera. */
@NullMarked
package tessera.bench.regression;

import org.jspecify.annotations.NullMarked;
