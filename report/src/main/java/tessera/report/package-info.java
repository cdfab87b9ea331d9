/**
 * Results as pages and plots: {@link tessera.report.FitReport} for a fitted model, and {@link tessera.report.PcaReport}
 * for principal components. Uses comm, dmat, table, io and glm.
 */
@NullMarked
package tessera.report;

import org.jspecify.annotations.NullMarked;
